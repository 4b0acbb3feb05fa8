import { Button, Checkbox, Group, Paper, Popover, Stack, Text } from '@mantine/core';
import { useLocalStorage } from '@mantine/hooks';
import { type Entity, type Json, ownValue } from '@playbus/contracts';
import { IconColumns3, IconDatabase, IconFilter, IconPlus, IconSearch } from '@tabler/icons-react';
import { type ReactNode, useState } from 'react';
import { client } from '../session/client';
import { ParameterInput } from '../tasks/parameter-input';
import { timeColumn, useParameter } from '../tasks/parts';
import { task } from '../tasks/task';
import { NewButton, TaskButton } from '../tasks/task-buttons';
import { inWords } from '../ui/in-words';
import { Page } from '../ui/page';
import { type Column, PagedTable } from '../ui/paged-table';
import { Empty } from '../ui/states';
import { totalInWords, usePaged } from '../ui/use-paged';
import { RunPlaybook } from './buttons';
import type { Chosen } from './launch';
import { recordPath } from './paths';
import { propertiesOf, TESTS, valueWords, withTest } from './properties';
import { createRecord } from './record-tasks';

const COLUMNS_AT_FIRST = 5;
const MOST_CHOICES = 100;

function Cell({ children, width }: { children: string; width: number }): ReactNode {
  return (
    <Text inherit lineClamp={2} maw={`min(${width}px, 44vw)`}>
      {children.slice(0, 200)}
    </Text>
  );
}

function propertyColumn(name: string, index: number): Column<Entity> {
  return {
    header: name,
    wide: index > 0,
    cell: ({ properties }) => <Cell width={220}>{valueWords(ownValue(properties, name))}</Cell>,
  };
}

/** Every property seen so far, so that the columns hold still through a search or a change of page. */
function useProperties(records: Entity[] = []): Map<string, Json> {
  const [known, setKnown] = useState(new Map<string, Json>());
  const fresh = [...propertiesOf(records)].filter(([name]) => !known.has(name));
  if (fresh.length > 0) setKnown(new Map([...known, ...fresh]));
  return known;
}

export function TablePage({ kind }: { kind: string }): ReactNode {
  const [q] = useParameter('q');
  const [filter, setFilter] = useParameter('filter');
  const paged = usePaged(['entities', 'list', kind, q, filter], (paging) =>
    client.entities.list({ profileSlug: kind, q, filter: filter || undefined, ...paging }),
  );
  const { items, total } = paged.query.data ?? {};
  const properties = useProperties(items);
  const names = [...properties.keys()].slice(0, MOST_CHOICES);
  const [picked, pick] = useLocalStorage<string[] | undefined>({ key: `playbus.columns.${kind}` });
  const shown = picked ?? names.slice(0, COLUMNS_AT_FIRST);
  const [chosen, setChosen] = useState<Chosen[]>([]);
  const choose = (ids: string[]): void => {
    const byId = new Map([...chosen, ...(items ?? [])].map((record) => [record.id, record]));
    setChosen(ids.flatMap((id) => byId.get(id) ?? []));
  };
  const addTest = task({
    label: 'Condition',
    title: 'Add a condition',
    action: 'Add',
    initial: { name: '', test: '=', text: '' },
    fields: [
      {
        name: 'name',
        label: 'Property',
        type: 'choice',
        required: true,
        options: [
          ...new Set(['title', ...names.filter((name) => /^[\p{L}_][\p{L}\p{N}_]*$/u.test(name))]),
        ],
      },
      { name: 'test', label: 'Test', type: 'choice', required: true, options: TESTS },
      { name: 'text', label: 'Value' },
    ],
    perform: async (test) => setFilter(withTest(filter, test, properties.get(test.name))),
  });
  return (
    <Page
      title={inWords(kind)}
      back={{ to: '/records', label: 'Records' }}
      description={
        total === undefined
          ? '\u00a0'
          : totalInWords(total, 'record') + (q || filter ? ' found' : '')
      }
      actions={<NewButton task={createRecord(kind, properties)} />}
    >
      <Group gap="xs">
        <ParameterInput
          isSearch
          name="q"
          label="Search"
          placeholder="Search titles and descriptions"
          leftSection={<IconSearch size={15} />}
          flex="1 1 220px"
        />
        <ParameterInput
          name="filter"
          label="Filter"
          placeholder="Filter, such as age_days < 7"
          leftSection={<IconFilter size={15} />}
          flex="2 1 200px"
        />
        <TaskButton task={addTest} leftSection={<IconPlus size={15} />} />
        <Popover position="bottom-end" shadow="md" trapFocus returnFocus>
          <Popover.Target>
            <Button
              variant="default"
              visibleFrom="sm"
              leftSection={<IconColumns3 size={15} />}
              disabled={names.length === 0}
            >
              Columns
            </Button>
          </Popover.Target>
          <Popover.Dropdown mah={360} style={{ overflowY: 'auto' }}>
            <Checkbox.Group aria-label="Columns" value={shown} onChange={pick}>
              <Stack gap="xs">
                {[...new Set([...names, ...shown])].map((name) => (
                  <Checkbox key={name} size="xs" value={name} label={name} />
                ))}
              </Stack>
            </Checkbox.Group>
          </Popover.Dropdown>
        </Popover>
      </Group>
      <PagedTable
        label="Records"
        paged={paged}
        to={({ id }) => recordPath(id)}
        selection={{ ids: chosen.map(({ id }) => id), onChange: choose }}
        columns={[
          { header: 'Title', cell: ({ title }) => <Cell width={320}>{title}</Cell> },
          ...shown.map(propertyColumn),
          timeColumn('Changed', 'updatedAt'),
        ]}
        empty={
          <Empty
            icon={IconDatabase}
            title={q || filter ? 'No record matches' : 'No records of this kind'}
          >
            {filter && 'In a filter, a bare word is a property. Put text in quotes.'}
          </Empty>
        }
      />
      {chosen.length > 0 && (
        <Paper
          bg="var(--mantine-color-default)"
          withBorder
          shadow="md"
          radius="lg"
          p="xs"
          pos="sticky"
          bottom={16}
          mx="auto"
        >
          <Group gap="xs" wrap="nowrap">
            <Text size="sm" fw={500} px={6} role="status">
              {chosen.length} selected
            </Text>
            <RunPlaybook kind={kind} records={chosen} />
            <Button size="xs" variant="default" onClick={() => setChosen([])}>
              Clear
            </Button>
          </Group>
        </Paper>
      )}
    </Page>
  );
}
