import { Alert, Badge, Card, Grid, Group, Progress, Stack, Text } from '@mantine/core';
import type { Simulation } from '@playbus/contracts';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import { useClient } from '../session/client';
import { Page } from '../ui/page';
import { Failure, Loaded } from '../ui/states';
import { StatusBadge } from '../ui/status-badge';
import { ActionLists } from './actions/action-lists';
import { DailyChart } from './daily-chart';
import { Figures } from './figures';
import { Caveats, Guardrails, HotSpots } from './findings';
import { NextSteps } from './next-steps';
import { UserLoad } from './user-load';
import { versionWords } from './words';

const FOLLOW_MS = 400;
const BACK = { to: '/simulations', label: 'Simulations' };

function Standing({ simulation }: { simulation: Simulation }): ReactNode {
  const { status, progress, events, error } = simulation;
  const percent = Math.floor(progress * 100);
  if (status === 'failed') return <Failure error={new Error(error ?? 'The simulation failed.')} />;
  if (status === 'cancelled')
    return <Alert color="gray">It was cancelled at {percent}%, so the figures are partial.</Alert>;
  if (status === 'completed') return null;
  return (
    <Card>
      <Group justify="space-between" mb="xs">
        <Text size="sm" fw={500}>
          Going through the past: {percent}%
        </Text>
        <Text size="sm" c="dimmed">
          {events.toLocaleString()} events so far
        </Text>
      </Group>
      <Progress value={percent} aria-label="Progress" transitionDuration={FOLLOW_MS} />
    </Card>
  );
}

function Report({ simulation }: { simulation: Simulation }): ReactNode {
  const { definition, status, days, since, until, timezone, comparison } = simulation;
  const period = new Intl.DateTimeFormat(undefined, {
    dateStyle: 'medium',
    timeZone: timezone,
  }).formatRange(new Date(since), new Date(until));
  const against = comparison ? `, compared with version ${comparison.with.version}` : '';
  return (
    <Page
      title={definition.name}
      back={BACK}
      badge={status === 'completed' ? <Badge>Simulation</Badge> : <StatusBadge status={status} />}
      description={`${versionWords(definition)}${against} · ${period} (${timezone}) · Nothing was sent or changed`}
      actions={<NextSteps simulation={simulation} />}
    >
      <Stack gap="md">
        <Standing simulation={simulation} />
        {status === 'completed' && simulation.fires === 0 && (
          <Alert color="blue" title={`Nothing would have started it in these ${days} days`}>
            No past event or clock tick meets its trigger. Check the trigger, try a longer period,
            or load your history with “playbus import”.
          </Alert>
        )}
        <Figures simulation={simulation} />
        <HotSpots spots={simulation.hotSpots} />
        <Grid align="stretch">
          <Grid.Col span={{ base: 12, md: 8 }}>
            <DailyChart simulation={simulation} />
          </Grid.Col>
          <Grid.Col span={{ base: 12, md: 4 }}>
            <Stack h="100%">
              <UserLoad workload={simulation.workload} />
              <Guardrails guardrails={simulation.guardrails} />
            </Stack>
          </Grid.Col>
        </Grid>
        <Caveats simulation={simulation} />
        {status !== 'running' && simulation.fires + (comparison?.before.fires ?? 0) > 0 && (
          <ActionLists simulation={simulation} />
        )}
      </Stack>
    </Page>
  );
}

export function Component(): ReactNode {
  const { id = '' } = useParams();
  const { simulations } = useClient();
  const query = useQuery({
    queryKey: ['simulations', id],
    queryFn: () => simulations.get(id),
    refetchInterval: ({ state }) => state.data?.status === 'running' && FOLLOW_MS,
  });
  if (query.data) return <Report key={id} simulation={query.data} />;
  return (
    <Page title="Simulation" back={BACK}>
      <Loaded query={query}>{() => null}</Loaded>
    </Page>
  );
}
