import { Anchor, Badge, Card, Grid, Group, Stack, Text } from '@mantine/core';
import type { EventView, TriggerDecision } from '@playbus/contracts';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link, useParams } from 'react-router';
import { recordPath } from '../records/paths';
import { client } from '../session/client';
import { useHandles, useTargets } from '../tasks/names';
import { Copyable, Facts, Note, Section } from '../tasks/parts';
import { JsonView } from '../ui/json-view';
import { Page } from '../ui/page';
import { Loaded } from '../ui/states';

/** In the order in which they are listed. */
const OUTCOMES: Record<TriggerDecision['outcome'], [words: string, colour: string]> = {
  fired: ['Fired', 'green'],
  proposed: ['Proposed', 'yellow'],
  pending: ['About to fire', 'blue'],
  deferred: ['Waits its turn', 'yellow'],
  failed: ['Could not start', 'red'],
  limited: ['Stopped by a limit', 'red'],
  inactive: ['Not active', 'orange'],
  no_match: ['No match', 'gray'],
};

const rank = ({ outcome }: TriggerDecision): number => Object.keys(OUTCOMES).indexOf(outcome);

function To({ path, children }: { path: string; children: ReactNode }): ReactNode {
  return (
    <Anchor component={Link} to={path} inherit>
      {children}
    </Anchor>
  );
}

function Decision(decision: TriggerDecision): ReactNode {
  const { targetId, name, userId, worker, outcome, reason, runId, proposalId } = decision;
  const target = useTargets()(targetId);
  const handle = useHandles()(userId);
  const [words, colour] = OUTCOMES[outcome];
  return (
    <Group component="li" wrap="nowrap" justify="space-between" align="flex-start">
      <div>
        <Text component="div" size="sm" fw={500}>
          {target ? (
            <Anchor component={Link} to={target.path} inherit c="inherit">
              {name}
            </Anchor>
          ) : (
            name
          )}
          {worker && ` (${worker})`}
          {handle && `, for ${handle}`}
        </Text>
        <Note>{reason}</Note>
        <Text component="div" size="xs">
          {proposalId ? (
            <To path={`/inbox/${proposalId}`}>Open the proposal</To>
          ) : (
            runId && <To path={`/runs/${runId}`}>Open the run</To>
          )}
        </Text>
      </div>
      <Badge color={colour} miw="max-content">
        {words}
      </Badge>
    </Group>
  );
}

function Decisions({ id, imported }: EventView): ReactNode {
  const query = useQuery({
    queryKey: ['runs', 'decisions', id],
    queryFn: async () => (await client.events.decisions(id)).decisions,
    refetchInterval: ({ state }) =>
      state.data?.some(({ outcome }) => outcome === 'pending') && 1000,
  });
  return (
    <Card>
      <Loaded query={query}>
        {(decisions) =>
          decisions.length === 0 ? (
            <Note>
              {imported
                ? 'An imported event goes to no trigger.'
                : 'No trigger existed when it was logged.'}
            </Note>
          ) : (
            <Stack component="ul" aria-label="Triggers" m={0} p={0}>
              {[...decisions]
                .sort((one, other) => rank(one) - rank(other))
                .map((decision, index) => (
                  <Decision key={index} {...decision} />
                ))}
            </Stack>
          )
        }
      </Loaded>
    </Card>
  );
}

function About({ id, type, subjectId, userId, cause, timestamp }: EventView): ReactNode {
  const subject = subjectId && (
    <>
      <Copyable what="subject" value={subjectId} />
      <Group gap="sm" fz="xs">
        {type.startsWith('entity.') && <To path={recordPath(subjectId)}>Open the record</To>}
        {type.startsWith('run.') && <To path={`/runs/${subjectId}`}>Open its run</To>}
        <To path={`/events?${new URLSearchParams({ subjectId, period: 'all' })}`}>
          All its events
        </To>
      </Group>
    </>
  );
  return (
    <Facts
      of={[
        ['Time', new Date(timestamp).toLocaleString()],
        ['ID', <Copyable what="ID" value={id} />],
        ['Subject', subject],
        ['User', useHandles()(userId)],
        ['Caused by', cause && <To path={`/runs/${cause.runId}`}>A run</To>],
      ]}
    />
  );
}

export function EventPage(): ReactNode {
  const { id = '' } = useParams();
  const query = useQuery({ queryKey: ['event', id], queryFn: () => client.events.get(id) });
  return (
    <Page
      title={query.data?.type ?? 'Event'}
      badge={query.data?.imported && <Badge color="gray">Imported</Badge>}
      back={{ to: '/events', label: 'Events' }}
    >
      <Loaded query={query}>
        {(event) => (
          <Grid gap="xl">
            <Grid.Col span={{ base: 12, md: 6.5 }}>
              <Section title="Why each trigger did or did not fire">
                <Decisions {...event} />
              </Section>
            </Grid.Col>
            <Grid.Col span={{ base: 12, md: 5.5 }}>
              <Stack gap="lg">
                <Section title="About">
                  <Card>
                    <About {...event} />
                  </Card>
                </Section>
                <Section title="Data">
                  <JsonView value={event.data} />
                </Section>
              </Stack>
            </Grid.Col>
          </Grid>
        )}
      </Loaded>
    </Page>
  );
}
