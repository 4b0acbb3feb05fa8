import { Box, Divider, Text, TextInput, useMantineColorScheme } from '@mantine/core';
import { eachItem } from '@playbus/client';
import { IconBolt, IconBook2, IconSearch, type TablerIcon } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { type KeyboardEvent, type ReactNode, useEffect, useState } from 'react';
import { useNavigate } from 'react-router';
import { client } from '../session/client';
import { useMe } from '../session/me';
import { SCHEMES } from './account-menu';
import { sectionsFor } from './sections';
import classes from './shell.module.css';

const MOST_SHOWN = 40;

interface Command {
  label: string;
  hint?: string;
  icon: TablerIcon;
  run(): unknown;
}

async function readNames(): Promise<{ name: string; path: string; isPlaybook: boolean }[]> {
  const names = [];
  for (const plural of ['playbooks', 'automations'] as const) {
    for await (const { id, name } of eachItem(client[plural].list)) {
      names.push({ name, path: `/${plural}/${id}`, isPlaybook: plural === 'playbooks' });
    }
  }
  return names;
}

function useCommands(): Command[] {
  const navigate = useNavigate();
  const { setColorScheme } = useMantineColorScheme();
  const { data: names = [] } = useQuery({
    queryKey: ['definitions', 'palette'],
    queryFn: readNames,
  });
  return [
    ...sectionsFor(useMe()).map(({ label, icon, key, path }): Command => ({
      label,
      icon,
      hint: `G then ${key.toUpperCase()}`,
      run: () => navigate(path),
    })),
    ...names.map(({ name, path, isPlaybook }): Command => ({
      label: name,
      icon: isPlaybook ? IconBook2 : IconBolt,
      hint: isPlaybook ? 'Playbook' : 'Automation',
      run: () => navigate(path),
    })),
    ...SCHEMES.map(({ scheme, label, icon }): Command => ({
      label,
      icon,
      run: () => setColorScheme(scheme),
    })),
  ];
}

export function Palette({ close }: { close(): void }): ReactNode {
  const [typed, setTyped] = useState('');
  const [active, setActive] = useState(0);
  const words = typed.toLowerCase().split(/\s+/);
  const found = useCommands()
    .filter(({ label }) => words.every((word) => label.toLowerCase().includes(word)))
    .slice(0, MOST_SHOWN);
  useEffect(() => {
    document.getElementById(`command-${active}`)?.scrollIntoView({ block: 'nearest' });
  }, [active]);
  const run = (command?: Command): void => {
    if (!command) return;
    close();
    command.run();
  };
  const onKey = (event: KeyboardEvent): void => {
    const move = { ArrowDown: 1, ArrowUp: found.length - 1 }[event.key];
    if (move) setActive((active + move) % (found.length || 1));
    else if (event.key === 'Enter') run(found[active]);
    else return;
    event.preventDefault();
  };
  return (
    <>
      <TextInput
        autoFocus
        data-autofocus
        variant="unstyled"
        size="lg"
        role="combobox"
        aria-label="Search"
        aria-expanded={found.length > 0}
        aria-controls="commands"
        aria-activedescendant={found[active] && `command-${active}`}
        placeholder="Go to a page, a playbook or an automation…"
        leftSection={<IconSearch size={18} />}
        styles={{ input: { fontSize: 16 } }}
        value={typed}
        onKeyDown={onKey}
        onChange={({ target }) => {
          setTyped(target.value);
          setActive(0);
        }}
      />
      <Divider />
      {found.length === 0 && (
        <Text c="dimmed" size="sm" ta="center" p="xl">
          Nothing has that name.
        </Text>
      )}
      <Box
        id="commands"
        role="listbox"
        aria-label="Results"
        hidden={found.length === 0}
        p={6}
        mah={400}
        style={{ overflowY: 'auto', cursor: 'pointer' }}
      >
        {found.map((command, index) => (
          <div
            key={index}
            id={`command-${index}`}
            role="option"
            aria-selected={index === active}
            className={classes.item}
            onMouseMove={() => setActive(index)}
            onClick={() => run(command)}
          >
            <command.icon size={17} stroke={1.7} aria-hidden />
            <Text component="span" inherit truncate flex={1}>
              {command.label}
            </Text>
            <Text component="span" size="xs" c="dimmed">
              {command.hint}
            </Text>
          </div>
        ))}
      </Box>
    </>
  );
}
