import type { ActiveTrigger, JsonObject, NewEvent, RunRequest, Target } from '@playbus/contracts';
import { derivedId } from '@playbus/event-store';
import { submit } from './held-fire';
import { explainMissed, type Plan } from './ticks';

const MISSED_LISTED = 100;

/** With no version in it, so that a tick has one run whatever is saved or restarted. */
export function tickRunId(triggerId: string, at: number): string {
  return derivedId('tick', triggerId, at);
}

function spell(at: number | undefined): string {
  return new Date(at ?? 0).toISOString();
}

/** The last tick that a fire accounts for. */
export function coveredUntil({ payload }: RunRequest): number {
  const missed = payload.missed as JsonObject | undefined;
  return Date.parse((missed?.last ?? payload.scheduledAt) as string);
}

interface Ticking {
  trigger: ActiveTrigger;
  target: Target;
  timezone: string;
  active: boolean;
}

/** What a tick's run reads as `trigger.payload`. */
export function tickPayload(
  at: number,
  cron: string | undefined,
  timezone: string,
  userId?: string,
): JsonObject {
  return {
    eventType: 'schedule',
    scheduledAt: spell(at),
    cron: cron ?? null,
    timezone,
    subjectId: null,
    data: {},
    userId: userId ?? null,
    timestamp: spell(at),
  };
}

export function requestTick({ trigger, target, timezone }: Ticking, at: number): RunRequest {
  const runId = tickRunId(trigger.id, at);
  const { userId, params, worker, schedule } = trigger;
  const payload = tickPayload(at, schedule?.cron, timezone, userId);
  return { runId, target, userId, params, worker, payload, chain: { rootId: runId, depth: 1 } };
}

/** One skipped run for all the missed ticks, under the first one's id, and then a run for each other. */
export function tickFires(ticking: Ticking, { run, missed }: Plan): NewEvent[] {
  const { schedule } = ticking.trigger;
  // Ticks that are caught up together would otherwise skip each other.
  const trigger: ActiveTrigger =
    schedule?.overlap === 'skip' && run.length > 1
      ? { ...ticking.trigger, schedule: { ...schedule, overlap: 'queue' } }
      : ticking.trigger;
  const requests = run.map((at) => requestTick(ticking, at));
  if (missed[0] !== undefined) {
    const skipped = requestTick(ticking, missed[0]);
    skipped.stoppedBy = explainMissed(missed, ticking.active ? schedule?.catchUp : undefined);
    skipped.payload.missed = {
      count: missed.length,
      first: spell(missed[0]),
      last: spell(missed.at(-1)),
      ticks: missed.slice(-MISSED_LISTED).map(spell),
    };
    requests.unshift(skipped);
  }
  return requests.map((one) => submit(one, trigger, 0));
}
