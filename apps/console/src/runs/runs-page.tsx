import { Anchor, Badge, Button, Group, Select, Text } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { eachItem } from '@playbus/client';
import { counted, DAY_MS, RUN_STATUSES, type RunFilter, type RunSummary } from '@playbus/contracts';
import { IconPlayerPlay, IconRefresh } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link, useSearchParams } from 'react-router';
import { labelOf } from '../inbox/actions/words';
import { SearchBox } from '../inbox/search-box';
import { useClient } from '../session/client';
import { hasRole, useMe } from '../session/me';
import { useSetFilter } from '../tasks/parts';
import { confirm } from '../ui/confirm';
import { Page } from '../ui/page';
import { PagedTable } from '../ui/paged-table';
import { RelativeTime } from '../ui/relative-time';
import { Empty } from '../ui/states';
import { StatusBadge } from '../ui/status-badge';
import { useAction } from '../ui/use-action';
import { totalInWords, usePaged } from '../ui/use-paged';
import { durationOf } from './duration';

const PERIODS = [
  { value: '', label: 'Any time', days: 0 },
  { value: 'hour', label: 'Last hour', days: 1 / 24 },
  { value: 'day', label: 'Last 24 hours', days: 1 },
  { value: 'week', label: 'Last 7 days', days: 7 },
  { value: 'month', label: 'Last 30 days', days: 30 },
];

const STATUSES = ['', ...RUN_STATUSES].map((value) => ({
  value,
  label: labelOf(value) || 'Any status',
}));

export function RunsPage(): ReactNode {
  const { runs } = useClient();
  const [search] = useSearchParams();
  const setFilter = useSetFilter();
  const given = (name: string): string | undefined => search.get(name) || undefined;
  const period = PERIODS.find(({ value }) => value === given('period'));
  const scope = { playbookId: given('playbookId'), automationId: given('automationId') };
  const narrowing = {
    q: given('q'),
    subjectId: given('subjectId'),
    parentRunId: given('parentRunId'),
  };
  const status = RUN_STATUSES.find((one) => one === given('status'));
  const timed = (): RunFilter => ({
    ...scope,
    since: period && new Date(Date.now() - period.days * DAY_MS).toISOString(),
  });
  const paged = usePaged(['runs', 'list', search.toString()], (paging) =>
    runs.list({ ...timed(), ...narrowing, status, ...paging }),
  );
  const total = paged.query.data?.total;
  const isFiltered = search.size > 0;
  // The API retries by definition and time, so any narrower list would not be what it retries.
  const canRetry =
    hasRole(useMe(), 'developer') && status === 'failed' && !Object.values(narrowing).some(Boolean);
  return (
    <Page
      title="Control Room"
      description={total === undefined ? 'Runs' : totalInWords(total, 'run')}
      actions={canRetry && total ? <RetryAll total={total} filter={timed} /> : undefined}
    >
      <Group gap="xs">
        <SearchBox label="Search by name, message, error or id" />
        <Select
          aria-label="Status"
          flex="1 1 150px"
          maw={{ sm: 190 }}
          data={STATUSES}
          value={status ?? ''}
          maxDropdownHeight={400}
          onChange={(value) => setFilter('status', value)}
        />
        <Select
          aria-label="Period"
          flex="1 1 140px"
          maw={{ sm: 160 }}
          data={PERIODS.map(({ value, label }) => ({ value, label }))}
          value={period?.value ?? ''}
          onChange={(value) => setFilter('period', value)}
        />
        <DefinitionFilter {...scope} />
        {isFiltered && (
          <Anchor component={Link} to="/runs" size="sm">
            Clear filters
          </Anchor>
        )}
      </Group>
      <PagedTable<RunSummary>
        label="Runs"
        paged={paged}
        to={({ id }) => `/runs/${id}`}
        columns={[
          {
            header: 'Run',
            cell: ({ name, test, error, message }) => (
              <div style={{ overflowWrap: 'anywhere' }}>
                {name}{' '}
                {test && (
                  <Badge color="violet" size="sm">
                    Test
                  </Badge>
                )}
                <Text
                  size="xs"
                  c={error ? 'var(--mantine-color-red-text)' : 'dimmed'}
                  lineClamp={1}
                >
                  {(error ?? message)?.slice(0, 300)}
                </Text>
              </div>
            ),
          },
          { header: 'Status', width: 120, cell: (run) => <StatusBadge status={run.status} /> },
          {
            header: 'Steps',
            width: 70,
            wide: true,
            cell: (run) => run.stepsCompleted.toLocaleString(),
          },
          { header: 'Took', width: 110, wide: true, cell: durationOf },
          {
            header: 'Started',
            width: 90,
            wide: true,
            cell: (run) => <RelativeTime time={run.startedAt} />,
          },
        ]}
        empty={
          <Empty
            icon={IconPlayerPlay}
            title={isFiltered ? 'No run matches' : 'Nothing has run yet'}
          >
            {isFiltered
              ? 'Try other words, or clear the filters.'
              : 'A run starts when an event meets a trigger, or when someone starts a playbook.'}
          </Empty>
        }
      />
    </Page>
  );
}

function DefinitionFilter({ playbookId, automationId }: RunFilter): ReactNode {
  const client = useClient();
  const [search, setSearch] = useSearchParams();
  const { data } = useQuery({
    queryKey: ['definitions', 'run-filter'],
    queryFn: () =>
      Promise.all(
        (['playbook', 'automation'] as const).map(async (kind) => {
          const options: { value: string; label: string }[] = [];
          for await (const { id, name } of eachItem(client[`${kind}s`].list))
            options.push({ value: `${kind}Id ${id}`, label: name });
          return {
            group: labelOf(`${kind}s`),
            items: options.toSorted((a, b) => a.label.localeCompare(b.label)),
          };
        }),
      ),
  });
  const choose = (value: string | null): void => {
    const rest = [...search].filter(([name]) => name !== 'playbookId' && name !== 'automationId');
    setSearch(value ? [...rest, value.split(' ') as [string, string]] : rest, { replace: true });
  };
  return (
    <Select
      aria-label="Playbook or automation"
      placeholder="Any playbook or automation"
      flex="1 1 220px"
      maw={{ sm: 260 }}
      searchable
      limit={100}
      nothingFoundMessage="None has that name"
      data={data}
      value={
        playbookId
          ? `playbookId ${playbookId}`
          : automationId
            ? `automationId ${automationId}`
            : null
      }
      onChange={choose}
    />
  );
}

function RetryAll({ total, filter }: { total: number; filter(): RunFilter }): ReactNode {
  const { runs } = useClient();
  const retry = useAction(() => runs.retryFailed(filter()), {
    refresh: ['runs'],
    onSuccess: ({ retried, refused, remaining }) => {
      const message = [
        refused[0] && `${refused.length} cannot be retried. ${refused[0].reason}`,
        remaining > 0 && `${remaining} more were left for another round.`,
      ]
        .filter(Boolean)
        .join(' ');
      const title = `Retried ${counted(retried.length, 'run')}`;
      notifications.show({
        title,
        message,
        color: message ? 'yellow' : 'green',
        autoClose: !message && 4000,
      });
    },
  });
  const ask = async (): Promise<void> => {
    const message =
      'Each goes on at its failed step, on the current version. Finished steps do not run again.';
    if (
      await confirm({
        title: `Retry ${totalInWords(total, 'failed run')}?`,
        message,
        action: 'Retry',
      })
    )
      retry.mutate();
  };
  return (
    <Button
      variant="default"
      leftSection={<IconRefresh size={15} aria-hidden />}
      loading={retry.isPending}
      onClick={() => void ask()}
    >
      Retry all
    </Button>
  );
}
