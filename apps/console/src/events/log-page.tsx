import { Group, NativeSelect, Switch, Text } from '@mantine/core';
import { type EventView, HOUR_MS, textOf } from '@playbus/contracts';
import { IconActivity, IconFilter } from '@tabler/icons-react';
import { type ReactNode, useState } from 'react';
import { client } from '../session/client';
import { hasRole, useMe } from '../session/me';
import { fromPairs, type Pair } from '../tasks/pairs';
import { ParameterInput } from '../tasks/parameter-input';
import { Note, useParameter } from '../tasks/parts';
import { task } from '../tasks/task';
import { NewButton, TaskButton } from '../tasks/task-buttons';
import { type Column, PagedTable } from '../ui/paged-table';
import { RelativeTime } from '../ui/relative-time';
import { Empty } from '../ui/states';
import { totalInWords, usePaged } from '../ui/use-paged';
import { eventPath, EventsFrame } from './events-frame';
import { newReplay } from './replay-tasks';

const PERIODS = [
  { value: 'hour', label: 'Last hour', hours: 1 },
  { value: 'day', label: 'Last 24 hours', hours: 24 },
  { value: '', label: 'Last 7 days', hours: 7 * 24 },
  { value: 'month', label: 'Last 30 days', hours: 30 * 24 },
  { value: 'all', label: 'Any time' },
];

const PUBLISH = task({
  label: 'Publish an event',
  action: 'Publish',
  note: 'It is a real event: every active trigger that it meets will fire.',
  initial: { type: '', subjectId: '', pairs: [] as Pair[] },
  fields: [
    { name: 'type', label: 'Type', required: true, placeholder: 'order.paid' },
    { name: 'subjectId', label: 'Subject', description: 'The ID of what it is about.' },
    { name: 'pairs', label: 'Data', type: 'pairs' },
  ],
  perform: ({ type, subjectId, pairs }) =>
    client.events.publish({
      type: type.trim(),
      subjectId: subjectId.trim() || undefined,
      data: fromPairs(pairs),
    }),
  leadsTo: ({ events: [event] }) => event && eventPath(event.id),
});

/** What people call it by comes first, and ids last. */
function gist({ data }: EventView): string {
  const rank = (key: string): number => (/^(title|name)$/.test(key) ? 0 : /Id$/.test(key) ? 2 : 1);
  return Object.entries(data)
    .filter(([, value]) => value !== null)
    .sort(([one], [other]) => rank(one) - rank(other))
    .slice(0, 6)
    .map(([key, value]) => `${key}: ${textOf(value).slice(0, 80)}`)
    .join(' · ');
}

const COLUMNS: Column<EventView>[] = [
  {
    header: 'Type',
    cell: ({ type, imported }) => (
      <Text inherit miw={190} style={{ overflowWrap: 'anywhere' }}>
        {type}
        {imported && (
          <Text component="span" size="xs" c="dimmed" fw={400}>
            {' imported'}
          </Text>
        )}
      </Text>
    ),
    width: 300,
  },
  {
    header: 'Data',
    wide: true,
    cell: (event) => (
      <Text inherit c="dimmed" lineClamp={1} style={{ overflowWrap: 'anywhere' }}>
        {gist(event)}
      </Text>
    ),
  },
  { header: 'Time', width: 90, cell: ({ timestamp }) => <RelativeTime time={timestamp} /> },
];

export function LogPage(): ReactNode {
  const [type] = useParameter('type');
  const [subjectId] = useParameter('subjectId');
  const [period, setPeriod] = useParameter('period');
  const [pausedAt, setPausedAt] = useState<string>();
  const { hours } = PERIODS.find(({ value }) => value === period) ?? {};
  const key = [pausedAt ? `events until ${pausedAt}` : 'events', type, subjectId, period];
  const paged = usePaged(key, (paging) =>
    client.events.list({
      type: type || undefined,
      subjectId: subjectId || undefined,
      since: hours ? new Date(Date.now() - hours * HOUR_MS).toISOString() : undefined,
      until: pausedAt,
      ...paging,
    }),
  );
  const { total, items } = paged.query.data ?? {};
  // By the log's clock where it can be, which the browser's may lag.
  const pause = (): void =>
    setPausedAt(
      new Date(
        Math.max(Date.now(), Date.parse(items?.[0]?.timestamp ?? '') + 1 || 0),
      ).toISOString(),
    );
  return (
    <EventsFrame
      description="Everything that has happened, newest first."
      actions={
        <>
          {hasRole(useMe(), 'admin') && <TaskButton task={newReplay(type)} />}
          <NewButton task={PUBLISH} />
        </>
      }
    >
      <Group gap="xs" mb="md">
        <ParameterInput
          name="type"
          label="Type"
          placeholder="Type or pattern, such as order.*"
          leftSection={<IconFilter size={15} />}
          flex="2 1 240px"
        />
        <ParameterInput
          name="subjectId"
          label="Subject"
          placeholder="Subject ID"
          flex="1 1 140px"
        />
        <NativeSelect
          aria-label="Period"
          data={PERIODS.map(({ value, label }) => ({ value, label }))}
          value={period}
          onChange={({ target }) => setPeriod(target.value)}
        />
        <Switch
          label="Live"
          checked={!pausedAt}
          onChange={() => (pausedAt ? setPausedAt(undefined) : pause())}
        />
        {total !== undefined && <Note>{totalInWords(total)} in all</Note>}
      </Group>
      <PagedTable
        label="Events"
        paged={paged}
        columns={COLUMNS}
        to={({ id }) => eventPath(id)}
        empty={
          <Empty
            icon={IconActivity}
            title={type || subjectId ? 'No event matches' : 'No events in this period'}
          >
            {type
              ? 'A type must match whole. End it with .* for all that begin so.'
              : 'Events come from your systems, from webhooks, and from changes to records.'}
          </Empty>
        }
      />
    </EventsFrame>
  );
}
