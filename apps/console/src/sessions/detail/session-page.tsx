import { Alert, Anchor, Card, Grid, Group, Stack, Text, Title } from '@mantine/core';
import type { Session } from '@playbus/contracts';
import { IconHourglass } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link, useParams } from 'react-router';
import { Fields, Verbatim } from '../../inbox/fields';
import { useNames } from '../../inbox/use-names';
import { useClient } from '../../session/client';
import { Page } from '../../ui/page';
import { RelativeTime } from '../../ui/relative-time';
import { Loaded } from '../../ui/states';
import { StatusBadge } from '../../ui/status-badge';
import { useSubject } from '../use-subject';
import { Criteria } from './criteria';
import { Endings } from './endings';
import { StageList } from './stage-list';

const BACK = { to: '/sessions', label: 'Sessions' };

function To({ path, children }: { path: string; children: ReactNode }): ReactNode {
  return (
    <Anchor component={Link} to={path} inherit underline="always">
      {children}
    </Anchor>
  );
}

function Section({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <Card component="section" aria-label={title}>
      <Title order={2} mb="xs">
        {title}
      </Title>
      {children}
    </Card>
  );
}

function Waits({ session: { gate, stages, waitsFor, runId } }: { session: Session }): ReactNode {
  const { runs } = useClient();
  const { data: run } = useQuery({ queryKey: ['runs', runId], queryFn: () => runs.get(runId) });
  const asksApproval = !gate && run?.status === 'waiting_for_approval';
  if (!gate && !waitsFor && !run?.question && !asksApproval) return null;
  return (
    <Alert color="yellow" radius="lg" icon={<IconHourglass size={18} aria-hidden />}>
      {gate && (
        <div>
          The move to {stages.find(({ key }) => key === gate.toStage)?.name} waits for approval.{' '}
          <To path={`/inbox/${gate.proposalId}`}>Open the request</To>
        </div>
      )}
      {waitsFor && <div>{waitsFor}</div>}
      {(run?.question ?? asksApproval) && (
        <div>
          {run?.question ? `It asks: ${run.question.text}` : 'A step waits for approval.'}{' '}
          <To path={`/runs/${runId}`}>Open the run</To>
        </div>
      )}
    </Alert>
  );
}

function Details({ session }: { session: Session }): ReactNode {
  const { title, goal, status, summary, closeReason, closedAt, expectedOutputs } = session;
  const subject = useSubject(session);
  const nameOf = useNames();
  const about = subject && (
    <To path={`/records/${[subject.profileSlug, subject.id].map(encodeURIComponent).join('/')}`}>
      {subject.title || subject.id}
    </To>
  );
  return (
    <Page
      title={subject?.title ? `${title}: ${subject.title}` : title}
      back={BACK}
      badge={<StatusBadge status={status === 'active' ? 'open' : status} />}
      actions={<Endings session={session} />}
    >
      {status === 'active' && <Waits session={session} />}
      <Grid>
        <Grid.Col span={{ base: 12, md: 8 }}>
          <Stack>
            {goal && (
              <Section title="Goal">
                <Text style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>{goal}</Text>
              </Section>
            )}
            {(summary ?? closeReason) && (
              <Section title="Outcome">
                <Stack gap="xs">
                  {summary && <Verbatim>{summary}</Verbatim>}
                  {closeReason && <Text size="sm">Closed early: {closeReason}</Text>}
                </Stack>
              </Section>
            )}
            <Criteria session={session} />
          </Stack>
        </Grid.Col>
        <Grid.Col span={{ base: 12, md: 4 }}>
          <Stack>
            {session.stages.length > 0 && (
              <Section title="Stages">
                <StageList session={session} />
              </Section>
            )}
            {expectedOutputs.length > 0 && (
              <Section title="Expected outputs">
                {expectedOutputs.map((output, index) => (
                  <Group key={index} justify="space-between" wrap="nowrap" py={3}>
                    {output.label}
                    <StatusBadge status={output.status} />
                  </Group>
                ))}
              </Section>
            )}
            <Section title="Details">
              <Fields
                of={[
                  ['About', about ?? session.subjectEntityId],
                  ['Playbook', <To path={`/playbooks/${session.playbookId}`}>{title}</To>],
                  ['Run', <To path={`/runs/${session.runId}`}>In the Control Room</To>],
                  ['For', nameOf(session.userId)],
                  ['Started', <RelativeTime time={session.startedAt} />],
                  ['Ended', closedAt && <RelativeTime time={closedAt} />],
                ]}
              />
            </Section>
          </Stack>
        </Grid.Col>
      </Grid>
    </Page>
  );
}

export function SessionPage(): ReactNode {
  const { id = '' } = useParams();
  const { sessions } = useClient();
  const query = useQuery({ queryKey: ['sessions', id], queryFn: () => sessions.get(id) });
  if (query.data) return <Details key={id} session={query.data} />;
  return (
    <Page title="Session" back={BACK}>
      <Loaded query={query}>{() => null}</Loaded>
    </Page>
  );
}
