import { Alert, Card, Group, Progress, SimpleGrid, Table, Text } from '@mantine/core';
import { counted, type Replay, type ReplayMode } from '@playbus/contracts';
import { IconHistory } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import { client } from '../session/client';
import { useHandles, useTargets } from '../tasks/names';
import { Facts, Note, Section, timeColumn } from '../tasks/parts';
import { NewButton, TaskButton } from '../tasks/task-buttons';
import { inWords } from '../ui/in-words';
import { Page } from '../ui/page';
import { PagedTable } from '../ui/paged-table';
import { Empty, Loaded } from '../ui/states';
import { StatusBadge } from '../ui/status-badge';
import { usePaged } from '../ui/use-paged';
import { EventsFrame } from './events-frame';
import { cancelReplay, newReplay, replayPath, sequels } from './replay-tasks';

const MODES: Record<ReplayMode, string> = {
  dry: 'Dry replay',
  missed: 'Replay of missed runs',
  all: 'Replay of everything',
};
const COUNTS = ['matched', 'missed', 'started', 'stopped'] as const;
const moments = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

const rangeOf = ({ since, until }: Replay): string =>
  moments.formatRange(new Date(since), new Date(until));
const percentOf = ({ progress }: Replay): number => Math.floor(progress * 100);

export function ReplaysPage(): ReactNode {
  return (
    <EventsFrame
      description="Past events, fed to the triggers that are active now."
      actions={<NewButton task={{ ...newReplay(), label: 'New replay' }} />}
    >
      <PagedTable
        label="Replays"
        paged={usePaged(['replays', 'list'], (paging) => client.replays.list(paging))}
        to={replayPath}
        columns={[
          {
            header: 'Replay',
            cell: (replay) => (
              <>
                {MODES[replay.mode]}
                <Note>{[rangeOf(replay), replay.type].filter(Boolean).join(' · ')}</Note>
              </>
            ),
          },
          {
            header: 'Status',
            cell: (replay) => (
              <Group gap="xs">
                <StatusBadge status={replay.status} />
                {replay.status === 'running' && <Note>{percentOf(replay)}%</Note>}
              </Group>
            ),
          },
          { header: 'Matched', wide: true, cell: ({ matched }) => matched.toLocaleString() },
          { header: 'Started', wide: true, cell: ({ started }) => started.toLocaleString() },
          timeColumn('Begun', 'createdAt'),
        ]}
        empty={
          <Empty icon={IconHistory} title="No replays yet">
            After an outage, or after mending a trigger, a replay starts the runs that were missed.
          </Empty>
        }
      />
    </EventsFrame>
  );
}

function Report({ replay }: { replay: Replay }): ReactNode {
  const { status, error, subject, targets, needBackfill } = replay;
  const only = useTargets()(replay.playbookId ?? replay.automationId ?? '');
  const counts = replay.mode === 'dry' ? COUNTS.slice(0, 2) : COUNTS;
  const figures: [string, number][] = subject
    ? [['Published', replay.published]]
    : counts.map((name) => [inWords(name), replay[name]]);
  return (
    <>
      {status !== 'completed' && (
        <Group wrap="nowrap">
          <Progress
            aria-label="Progress"
            value={percentOf(replay)}
            flex={1}
            color={status === 'running' ? undefined : 'gray'}
          />
          <Note>{percentOf(replay)}%</Note>
        </Group>
      )}
      {error && <Alert color="red">{error}</Alert>}
      <SimpleGrid cols={{ base: 2, sm: 4 }}>
        {figures.map(([label, value]) => (
          <Card key={label} role="group" aria-label={label}>
            <Text size="sm" fw={500} c="dimmed">
              {label}
            </Text>
            <Text fz={28} fw={600} lh={1.35}>
              {value.toLocaleString()}
            </Text>
          </Card>
        ))}
      </SimpleGrid>
      <Card>
        <Facts
          of={[
            ['Read', `${counted(replay.events, 'event')} and ${counted(replay.ticks, 'tick')}`],
            ['Type', replay.type],
            ['Only for', only?.label],
            ['To the subject', subject],
            [
              'Backfill',
              replay.backfill
                ? 'On'
                : needBackfill > 0 &&
                  `Off, which leaves out ${needBackfill.toLocaleString()} of the matches`,
            ],
            ['Rate', replay.mode !== 'dry' && `${replay.rate.toLocaleString()} a second`],
            ['Begun by', useHandles()(replay.userId)],
          ]}
        />
      </Card>
      {targets.length > 0 && (
        <Section title="By playbook and automation">
          <Card p={0} tabIndex={0} style={{ overflowX: 'auto' }}>
            <Table
              horizontalSpacing="sm"
              borderColor="var(--mantine-color-default-border)"
              data={{
                head: ['Name', ...counts.map(inWords)],
                body: targets.map((one) => [
                  one.name,
                  ...counts.map((name) => one[name].toLocaleString()),
                ]),
              }}
            />
          </Card>
        </Section>
      )}
    </>
  );
}

export function ReplayPage(): ReactNode {
  const { id = '' } = useParams();
  const query = useQuery({ queryKey: ['replays', id], queryFn: () => client.replays.get(id) });
  const replay = query.data;
  const tasks = replay?.status === 'running' ? [cancelReplay(replay)] : replay && sequels(replay);
  return (
    <Page
      title={replay ? MODES[replay.mode] : 'Replay'}
      description={replay && rangeOf(replay) + (replay.mode === 'dry' ? '. It only counts.' : '')}
      badge={replay && <StatusBadge status={replay.status} />}
      back={{ to: '/events/replays', label: 'Replays' }}
      actions={tasks?.map((one) => (
        <TaskButton key={one.label} task={one} />
      ))}
    >
      <Loaded query={query}>{(found) => <Report replay={found} />}</Loaded>
    </Page>
  );
}
