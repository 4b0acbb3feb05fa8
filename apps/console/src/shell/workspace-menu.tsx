import { Menu, Text, UnstyledButton } from '@mantine/core';
import { eachItem } from '@playbus/client';
import type { Workspace } from '@playbus/contracts';
import { IconCheck, IconSelector } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { client, reopen } from '../session/client';
import { useMe } from '../session/me';
import { Loaded } from '../ui/states';
import logo from './logo.svg';
import classes from './shell.module.css';

async function readWorkspaces(): Promise<Workspace[]> {
  const all: Workspace[] = [];
  for await (const workspace of eachItem(client.workspaces.list)) all.push(workspace);
  return all.sort((left, right) => left.name.localeCompare(right.name));
}

function Choices({ current }: { current: string }): ReactNode {
  return (
    <Loaded query={useQuery({ queryKey: ['workspaces', 'all'], queryFn: readWorkspaces })}>
      {(workspaces) =>
        workspaces.map(({ id, name }) => (
          <Menu.Item
            key={id}
            rightSection={id === current && <IconCheck size={14} />}
            onClick={() => reopen('/', id)}
          >
            {name}
          </Menu.Item>
        ))
      }
    </Loaded>
  );
}

/** The workspace's name, which for the operator opens the others. */
export function WorkspaceMenu(): ReactNode {
  const { workspace, operator } = useMe();
  const name = (
    <>
      <img src={logo} alt="" width={22} height={22} />
      <Text component="span" fw={600} truncate flex={1}>
        {workspace.name}
      </Text>
    </>
  );
  if (!operator) return <div className={classes.item}>{name}</div>;
  return (
    <Menu width="target">
      <Menu.Target>
        <UnstyledButton className={classes.item} aria-label={`Workspace ${workspace.name}`}>
          {name}
          <IconSelector size={15} aria-hidden />
        </UnstyledButton>
      </Menu.Target>
      <Menu.Dropdown mah="60vh" style={{ overflowY: 'auto' }}>
        <Choices current={workspace.id} />
      </Menu.Dropdown>
    </Menu>
  );
}
