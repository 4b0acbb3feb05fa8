import { Button as Press, Menu, Text } from '@mantine/core';
import type { Button, Entity } from '@playbus/contracts';
import { IconChevronDown, IconPlayerPlay } from '@tabler/icons-react';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { client } from '../session/client';
import { readAll } from '../tasks/names';
import { useStartTask } from '../tasks/task';
import { TaskButton } from '../tasks/task-buttons';
import { Loaded } from '../ui/states';
import { useAction } from '../ui/use-action';
import { type Chosen, launch, wantsRunForEach } from './launch';

const PLAY = <IconPlayerPlay size={14} aria-hidden />;

/** A kind's buttons, less those whose surfaces are all of the `other` sort. */
function useButtons(profileSlug: string, other: 'list' | 'detail'): UseQueryResult<Button[]> {
  const elsewhere = new RegExp(`_${other}(_page|_view)?$`, 'i');
  return useQuery({
    queryKey: ['buttons', 'of kind', profileSlug],
    queryFn: () => readAll((paging) => client.buttons.list({ profileSlug, ...paging })),
    select: (buttons) =>
      buttons.filter(({ surfaces, bulkOnly }) =>
        bulkOnly
          ? other === 'detail'
          : surfaces.length === 0 || surfaces.some((one) => !elsewhere.test(one)),
      ),
  });
}

export function RecordButtons({ record }: { record: Entity }): ReactNode {
  return useButtons(record.profileSlug, 'list').data?.map((button, index) => (
    <TaskButton key={index} task={launch(button, [record])} leftSection={PLAY} />
  ));
}

export function RunPlaybook({ kind, records }: { kind: string; records: Chosen[] }): ReactNode {
  const buttons = useButtons(kind, 'detail');
  const start = useStartTask();
  const open = useAction(async (button: Button) =>
    start(launch(button, records, records.length > 1 && (await wantsRunForEach(button)))),
  );
  const choices = (all: Button[]): ReactNode => {
    const playbooks = all.filter((button) => button.kind === 'playbook');
    if (playbooks.length > 0) {
      return playbooks.map((button, index) => (
        <Menu.Item key={index} onClick={() => open.mutate(button)}>
          {button.label}
        </Menu.Item>
      ));
    }
    return (
      <Menu.Item disabled>
        <Text size="xs" maw={260}>
          No active playbook is for this kind. One shows here if it has the kind as its subject, has
          a button for it, or reads context.selected_ids.
        </Text>
      </Menu.Item>
    );
  };
  return (
    <Menu position="top">
      <Menu.Target>
        <Press size="xs" leftSection={PLAY} rightSection={<IconChevronDown size={14} />}>
          Run playbook
        </Press>
      </Menu.Target>
      <Menu.Dropdown miw={200}>
        <Loaded query={buttons}>{choices}</Loaded>
      </Menu.Dropdown>
    </Menu>
  );
}
