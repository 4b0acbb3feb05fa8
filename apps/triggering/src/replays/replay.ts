import {
  type Action,
  invalidField,
  type NewEvent,
  type NewReplay,
  Refusal,
  type Replay,
  type ReplayCounts,
  type Target,
} from '@playbus/contracts';
import type { ScanKey } from '@playbus/event-store';
import { checkPattern } from '@playbus/triggers';

const RUNS_A_SECOND = 100;
const MESSAGES_A_SECOND = 1000;

/** How far a replay has got. It takes the events first, and then one schedule after another. */
export interface Cursor {
  event?: ScanKey;
  /** The time of the first event, from which progress counts. */
  firstAt?: number;
  tick?: { triggerId: string; after: number };
}

/** The detail of each event of a replay's stream. */
export interface ReplayState {
  replay: Replay;
  cursor: Cursor;
  /** When its rate lets it go on. */
  dueAt: string;
}

export const REPLAY_CHANGED = 'playbus.replay.changed';

export function replayStream(id: string): string {
  return `replay:${id}`;
}

export function replayEvent(detail: ReplayState, version: number): NewEvent<ReplayState> {
  return { stream: replayStream(detail.replay.id), version, type: REPLAY_CHANGED, detail };
}

/** A workspace reaches only the subjects below its own id, where Playbus itself never listens. */
function outletSubject(workspaceId: string, given: string): string | Refusal {
  const prefix = `playbus.out.${workspaceId}.`;
  const name = given.startsWith(prefix) ? given.slice(prefix.length) : given;
  if (/^[\w-]+(\.[\w-]+)*$/.test(name) && !/^(playbus|_inbox)\./i.test(name)) return prefix + name;
  const message = `subject must be a name such as "billing.orders". The events then go to ${prefix}billing.orders, and cannot go outside ${prefix}>.`;
  return invalidField('subject', 'invalid_subject', message);
}

function checkWish(wish: NewReplay, until: string): Refusal | undefined {
  const { since, type, automationId, playbookId, subject, mode } = wish;
  const [fault] = type ? checkPattern(type) : [];
  if (fault) return invalidField('type', fault.code, `${fault.message} ${fault.hint}`);
  if (since >= until)
    return invalidField('since', 'invalid_range', 'since must be in the past, and before until.');
  if (automationId && playbookId)
    return invalidField(
      'playbookId',
      'invalid_field',
      'Give automationId or playbookId, not both.',
    );
  if (!subject || !(automationId || playbookId || mode === 'missed')) return undefined;
  const message =
    'A replay to a subject feeds no trigger: it takes no automation or playbook, and its mode is dry or all.';
  return invalidField('subject', 'invalid_field', message);
}

export function openReplay(
  { key, workspaceId, actor, args }: Action<NewReplay>,
  now: string,
): ReplayState | Refusal {
  const until = args.until && args.until < now ? args.until : now;
  const refusal = checkWish(args, until);
  if (refusal) return refusal;
  const subject = args.subject && outletSubject(workspaceId, args.subject);
  if (subject instanceof Refusal) return subject;
  const replay: Replay = {
    id: key,
    status: 'running',
    ...args,
    until,
    subject,
    mode: args.mode ?? 'dry',
    backfill: args.backfill ?? false,
    rate: args.rate ?? (subject ? MESSAGES_A_SECOND : RUNS_A_SECOND),
    progress: 0,
    events: 0,
    ticks: 0,
    ...noCounts(),
    needBackfill: 0,
    published: 0,
    targets: [],
    error: null,
    userId: actor.userId ?? null,
    createdAt: now,
    completedAt: null,
  };
  return { replay, cursor: {}, dueAt: now };
}

function noCounts(): ReplayCounts {
  return { matched: 0, missed: 0, started: 0, stopped: 0 };
}

export function count(replay: Replay, { id, kind, name }: Target, what: keyof ReplayCounts): void {
  let target = replay.targets.find((one) => one.id === id);
  if (!target) replay.targets.push((target = { id, kind, name, ...noCounts() }));
  target[what]++;
  replay[what]++;
}

export function ended(
  state: ReplayState,
  status: Replay['status'],
  completedAt: string,
  error: string | null = null,
): ReplayState {
  const progress = status === 'completed' ? 1 : state.replay.progress;
  return { ...state, replay: { ...state.replay, status, progress, error, completedAt } };
}
