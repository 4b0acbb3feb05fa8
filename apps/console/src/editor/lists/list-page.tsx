import { Badge, Group, SegmentedControl, Text } from '@mantine/core';
import {
  DEFINITION_STATUSES,
  type Definition,
  hasErrors,
  type RunnableKind,
} from '@playbus/contracts';
import { IconBolt, IconBook2 } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useSearchParams } from 'react-router';
import { client } from '../../session/client';
import { hasRole, useMe } from '../../session/me';
import { inWords } from '../../ui/in-words';
import { Page } from '../../ui/page';
import { type Column, PagedTable } from '../../ui/paged-table';
import { RelativeTime } from '../../ui/relative-time';
import { Empty } from '../../ui/states';
import { StatusBadge } from '../../ui/status-badge';
import { usePaged } from '../../ui/use-paged';
import { pathOf, type Runnable } from '../editing/stored';
import { startWords } from '../views/start-words';
import { Lifecycle } from './lifecycle';
import { NewDefinition } from './new-definition';

const ABOUT = {
  playbook: {
    icon: IconBook2,
    words: 'A process written down, so that it runs the same way every time.',
  },
  automation: { icon: IconBolt, words: 'Steps that run by themselves when something happens.' },
};

const COLUMNS: Column<Definition>[] = [
  {
    header: 'Name',
    cell: ({ name, description }) => (
      <>
        {name}
        {typeof description === 'string' && (
          <Text size="xs" c="dimmed" fw={400} lineClamp={1}>
            {description}
          </Text>
        )}
      </>
    ),
  },
  {
    header: 'Status',
    cell: ({ status, problems }) => (
      <Group gap={4}>
        <StatusBadge status={status} />
        {hasErrors(problems) && (
          <Badge color="red" miw="max-content">
            Has errors
          </Badge>
        )}
      </Group>
    ),
  },
  { header: 'Starts', wide: true, cell: ({ startedBy }) => startWords(startedBy) },
  { header: 'Version', wide: true, width: 80, cell: ({ version }) => version },
  {
    header: 'Changed',
    wide: true,
    width: 110,
    cell: ({ updatedAt }) => <RelativeTime time={updatedAt} />,
  },
  {
    header: 'Actions',
    width: 70,
    cell: (definition) => <Lifecycle definition={definition as Runnable} />,
  },
];

export function ListPage({ kind }: { kind: RunnableKind }): ReactNode {
  const plural = `${kind}s` as const;
  const { icon, words } = ABOUT[kind];
  const builds = hasRole(useMe(), 'developer');
  const [search, setSearch] = useSearchParams();
  const status = DEFINITION_STATUSES.find((one) => one === search.get('status'));
  const paged = usePaged([plural, 'list', status], (paging) =>
    client[plural].list({ status, ...paging }),
  );
  const empty = (
    <Empty icon={icon} title={status ? `No ${status} ${plural}` : `No ${plural} yet`}>
      {builds && !status && (
        <>
          Make one here, or apply a file with <code>playbus apply</code>.
        </>
      )}
    </Empty>
  );
  return (
    <Page
      title={inWords(plural)}
      description={words}
      actions={builds && <NewDefinition kind={kind} />}
    >
      <SegmentedControl
        aria-label="Status"
        size="xs"
        w="fit-content"
        data={['all', ...DEFINITION_STATUSES].map((value) => ({ value, label: inWords(value) }))}
        value={status ?? 'all'}
        onChange={(chosen) =>
          setSearch(chosen === 'all' ? {} : { status: chosen }, { replace: true })
        }
      />
      <PagedTable
        label={inWords(plural)}
        paged={paged}
        columns={COLUMNS}
        empty={empty}
        to={({ id }) => pathOf({ kind, id })}
      />
    </Page>
  );
}
