import { Card, Grid, SegmentedControl, SimpleGrid, Skeleton, Text, Title } from '@mantine/core';
import type { Stats, StatsPeriod } from '@playbus/contracts';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { lazy, type ReactNode, Suspense } from 'react';
import { Link, useSearchParams } from 'react-router';
import { useClient } from '../session/client';
import { useWaiting } from '../shell/use-waiting';
import { Page } from '../ui/page';
import { Failure } from '../ui/states';
import { ActivityFeed } from './activity-feed';
import { DashboardButtons } from './dashboard-buttons';
import { LatestRuns } from './latest-runs';

// The charts' library is as large as all the rest of this page.
const Charts = lazy(async () => ({ default: (await import('./charts')).Charts }));

const PERIODS: { value: StatsPeriod; label: string }[] = [
  { value: 'day', label: '24 hours' },
  { value: 'week', label: '7 days' },
  { value: 'month', label: '30 days' },
];

function Figure(props: {
  label: string;
  value?: number;
  note: string;
  to: string;
  alarm?: string;
}): ReactNode {
  const { label, value, note, to, alarm } = props;
  return (
    <Card component={Link} to={to} className="mantine-focus-auto">
      <Text size="sm" fw={500} c="dimmed">
        {label}
      </Text>
      <Text fz={28} fw={600} lh={1.35} c={value ? alarm : undefined}>
        {value?.toLocaleString() ?? '–'}
      </Text>
      <Text size="xs" c="dimmed">
        {note}
      </Text>
    </Card>
  );
}

export function Component(): ReactNode {
  const client = useClient();
  const [search, setSearch] = useSearchParams();
  const { value: period, label } = PERIODS.find(({ value }) => value === search.get('period')) ?? {
    value: 'week',
    label: '7 days',
  };
  const timezone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const stats = useQuery({
    queryKey: ['stats', period],
    queryFn: () => client.request<Stats>('GET', '/stats', { query: { period, timezone } }),
    placeholderData: keepPreviousData,
    // The hours move on also when nothing happens.
    refetchInterval: 60_000,
  });
  const waiting = useWaiting();
  const buckets = stats.data?.buckets;
  const runs = buckets?.reduce((sum, bucket) => sum + bucket.runs, 0);
  const failed = buckets?.reduce((sum, bucket) => sum + bucket.failed, 0);
  const share =
    runs && failed
      ? (failed / runs).toLocaleString('en', { style: 'percent', maximumSignificantDigits: 2 })
      : undefined;
  const placeholder = <Skeleton height={278} radius="lg" />;
  return (
    <Page
      title="Home"
      actions={
        <SegmentedControl
          size="xs"
          aria-label="Period"
          data={PERIODS}
          value={period}
          onChange={(chosen) => setSearch({ period: chosen }, { replace: true })}
        />
      }
    >
      <DashboardButtons />
      <SimpleGrid cols={{ base: 2, md: 4 }}>
        <Figure label="Runs" value={runs} note={`In the last ${label}`} to="/runs" />
        <Figure
          label="Failed"
          value={failed}
          note={share ? `${share} of those runs` : `In the last ${label}`}
          to="/runs?status=failed"
          alarm="var(--mantine-color-red-text)"
        />
        <Figure label="Approvals" value={waiting?.proposals} note="Waiting now" to="/inbox" />
        <Figure
          label="Questions"
          value={waiting?.questions}
          note="Waiting for you"
          to="/inbox/questions"
        />
      </SimpleGrid>
      {buckets ? (
        <Suspense fallback={placeholder}>
          <Charts buckets={buckets} />
        </Suspense>
      ) : stats.error ? (
        <Failure error={stats.error} retry={stats.refetch} />
      ) : (
        placeholder
      )}
      <Grid>
        <Grid.Col span={{ base: 12, md: 6 }}>
          <Title order={2} mb="xs">
            Latest runs
          </Title>
          <LatestRuns />
        </Grid.Col>
        <Grid.Col span={{ base: 12, md: 6 }}>
          <Title order={2} mb="xs">
            Activity
          </Title>
          <ActivityFeed />
        </Grid.Col>
      </Grid>
    </Page>
  );
}
