import { ActionIcon, Combobox, SimpleGrid, Text, UnstyledButton, useCombobox } from '@mantine/core';
import { eachItem } from '@playbus/client';
import type { Definition } from '@playbus/contracts';
import { IconPlus } from '@tabler/icons-react';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { type ReactNode, useEffect, useState } from 'react';
import { client } from '../session/client';
import { Loaded } from '../ui/states';
import classes from './chat.module.css';

const MOST_SHOWN = 50;
const SUGGESTED = 4;

interface Picking {
  onPick(playbook: Definition): void;
}

function isByHand({ startedBy }: Definition): boolean {
  return startedBy.every(({ type }) => type === 'manual');
}

/** The active ones by name, and first those that only a person starts. */
function usePlaybooks(): UseQueryResult<Definition[]> {
  return useQuery({
    queryKey: ['playbooks', 'chat'],
    queryFn: async () => {
      const all: Definition[] = [];
      const active = eachItem((paging) => client.playbooks.list({ ...paging, status: 'active' }));
      for await (const playbook of active) all.push(playbook);
      return all.sort(
        (one, other) =>
          Number(isByHand(other)) - Number(isByHand(one)) || one.name.localeCompare(other.name),
      );
    },
  });
}

function About({ playbook: { name, description } }: { playbook: Definition }): ReactNode {
  return (
    <>
      <Text span display="block" size="sm" fw={500} truncate>
        {name}
      </Text>
      {typeof description === 'string' && (
        <Text span size="xs" c="dimmed" lineClamp={2}>
          {description}
        </Text>
      )}
    </>
  );
}

export function Suggestions({ onPick }: Picking): ReactNode {
  const playbooks = usePlaybooks().data?.filter(isByHand).slice(0, SUGGESTED);
  return (
    <SimpleGrid cols={{ base: 1, sm: 2 }} spacing="xs">
      {playbooks?.map((playbook) => (
        <UnstyledButton
          key={playbook.id}
          className={classes.suggestion}
          onClick={() => onPick(playbook)}
        >
          <About playbook={playbook} />
        </UnstyledButton>
      ))}
    </SimpleGrid>
  );
}

export function PlaybookMenu({ onPick, disabled }: Picking & { disabled: boolean }): ReactNode {
  const query = usePlaybooks();
  const [search, setSearch] = useState('');
  const store = useCombobox({
    onDropdownOpen: () => store.focusSearchInput(),
    onDropdownClose: () => setSearch(''),
  });
  useEffect(() => void store.selectFirstOption(), [search, store.dropdownOpened]);
  const found = (query.data ?? [])
    .filter(({ name }) => name.toLowerCase().includes(search.trim().toLowerCase()))
    .slice(0, MOST_SHOWN);
  return (
    <Combobox
      store={store}
      width="min(380px, 90vw)"
      position="top-start"
      shadow="md"
      keepMounted={false}
      classNames={{ option: classes.option }}
      onOptionSubmit={(id) => {
        store.closeDropdown();
        store.focusTarget();
        onPick(found.find((playbook) => playbook.id === id) as Definition);
      }}
    >
      <Combobox.Target withAriaAttributes={false}>
        <ActionIcon
          size={34}
          variant="default"
          aria-label="Start a playbook"
          aria-haspopup="listbox"
          aria-expanded={store.dropdownOpened}
          disabled={disabled}
          onClick={() => store.toggleDropdown()}
        >
          <IconPlus size={18} />
        </ActionIcon>
      </Combobox.Target>
      <Combobox.Dropdown>
        <Combobox.Search
          aria-label="Find a playbook"
          placeholder="Find a playbook"
          value={search}
          onChange={(event) => setSearch(event.currentTarget.value)}
        />
        <Loaded query={query}>
          {() =>
            found.length === 0 ? (
              <Combobox.Empty>No active playbook was found</Combobox.Empty>
            ) : (
              <Combobox.Options aria-label="Playbooks" mah={340} style={{ overflowY: 'auto' }}>
                {found.map((playbook) => (
                  <Combobox.Option key={playbook.id} value={playbook.id}>
                    <About playbook={playbook} />
                  </Combobox.Option>
                ))}
              </Combobox.Options>
            )
          }
        </Loaded>
      </Combobox.Dropdown>
    </Combobox>
  );
}
