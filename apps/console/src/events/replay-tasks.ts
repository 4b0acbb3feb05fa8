import { counted, DAY_MS, type Replay, type ReplayMode } from '@playbus/contracts';
import { client } from '../session/client';
import { readTarget, TARGETS } from '../tasks/names';
import { task, type Task } from '../tasks/task';

export const replayPath = ({ id }: Replay): string => `/events/replays/${id}`;

/** As a `datetime-local` input holds it. */
function localTime(instant: number): string {
  return new Date(instant - new Date(instant).getTimezoneOffset() * 60_000)
    .toISOString()
    .slice(0, 16);
}

/** Always dry. Runs are started from its report. */
export function newReplay(pattern = ''): Task {
  return task({
    label: 'Replay',
    title: 'Replay past events',
    action: 'Count matches',
    note: 'It first counts what the active triggers would do. Nothing runs until you have seen that.',
    initial: {
      since: localTime(Date.now() - DAY_MS),
      until: '',
      type: pattern,
      target: '',
      backfill: false,
      rate: '',
    },
    fields: [
      { name: 'since', label: 'From', type: 'time', required: true },
      { name: 'until', label: 'Until', type: 'time', description: 'Now, if left empty.' },
      {
        name: 'type',
        label: 'Type or pattern',
        placeholder: 'All events, and the ticks of schedules',
      },
      {
        name: 'target',
        label: 'Only for',
        type: 'choice',
        options: TARGETS,
        placeholder: 'Every playbook and automation',
      },
      { name: 'rate', label: 'Runs a second', type: 'number', placeholder: '100' },
      {
        name: 'backfill',
        label: 'Backfill',
        type: 'switch',
        description: 'Also imported events, and those from before a trigger was first saved.',
      },
    ],
    perform: ({ since, until, type, target, backfill, rate }) =>
      client.replays.start({
        since: new Date(since).toISOString(),
        until: until ? new Date(until).toISOString() : undefined,
        type: type.trim() || undefined,
        playbookId: readTarget(target).playbook,
        automationId: readTarget(target).automation,
        backfill,
        rate: rate ? Number(rate) : undefined,
        mode: 'dry',
      }),
    leadsTo: replayPath,
  });
}

/** What can follow a dry replay, over the very range that it counted. */
export function sequels(dry: Replay): Task[] {
  const { since, until, type, automationId, playbookId, rate, subject, matched, missed } = dry;
  const again = (
    mode: ReplayMode,
    words: Omit<Task, 'perform'>,
    backfill = dry.backfill,
  ): Task => ({
    ...words,
    perform: () =>
      client.replays.start({ since, until, type, automationId, playbookId, rate, mode, backfill }),
    leadsTo: replayPath,
  });
  if (dry.mode !== 'dry' || dry.status !== 'completed' || subject) return [];
  return [
    dry.needBackfill > 0 && again('dry', { label: 'Count with backfill' }, true),
    matched > missed &&
      again('all', {
        label: 'Run all again',
        title: `Run all ${matched.toLocaleString()} again?`,
        action: `Start ${counted(matched, 'run')}`,
        note: `${(matched - missed).toLocaleString()} of these already ran. They will do everything a second time, including messages and calls to the outside.`,
        danger: true,
      }),
    missed > 0 && again('missed', { label: `Start ${counted(missed, 'missed run')}` }),
  ].filter((one) => one !== false);
}

export function cancelReplay({ id }: Replay): Task {
  return {
    label: 'Cancel replay',
    perform: () => client.replays.cancel(id),
    done: 'Stopped. The runs that it has started go on.',
    refresh: ['replays'],
  };
}
