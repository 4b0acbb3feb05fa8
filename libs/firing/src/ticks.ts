import type { Schedule } from '@playbus/contracts';
import { firesAfter } from '@playbus/triggers';
import { LRUCache } from 'lru-cache';

/** A tick that is noticed later than this was missed. */
const GRACE_MS = 60_000;
/** The most that `catch_up: all` runs after one outage. */
const MAX_CATCH_UP = 1000;

/** A schedule was active, with this expression and zone, after `from` and up to `until`. */
export interface Stretch {
  cron: string;
  timezone: string;
  from: number;
  until: number;
}

export interface Plan {
  run: number[];
  /** All earlier than those that run. */
  missed: number[];
}

/** After an outage, thousands of schedules ask for the same long list. */
const known = new LRUCache<string, number[], Stretch>({
  maxSize: 1_000_000,
  sizeCalculation: (ticks): number => ticks.length + 100,
  memoMethod: (_key, _stale, { context: stretch }): number[] => {
    const ticks: number[] = [];
    for (const at of firesAfter(stretch, stretch.from)) {
      if (at > stretch.until) break;
      ticks.push(at);
    }
    return ticks;
  },
});

function toMinute(time: number): number {
  return time - (time % 60_000);
}

/** The ticks after `after` and up to `until`, in order. */
export function ticksBetween(stretches: Stretch[], after: number, until: number): number[] {
  return stretches.flatMap((stretch) => {
    const context = {
      ...stretch,
      from: toMinute(Math.max(stretch.from, after)),
      until: toMinute(Math.min(stretch.until, until)),
    };
    if (context.from >= context.until) return [];
    return known.memo(Object.values(context).join(), { context });
  });
}

/** `catchUp` is absent for a schedule that is no longer active, which starts nothing. */
export function planTicks(
  due: number[],
  catchUp: Schedule['catchUp'] | undefined,
  now: number,
): Plan {
  const onTime = now - (due.at(-1) ?? 0) < GRACE_MS;
  const running = catchUp ? { none: onTime ? 1 : 0, latest: 1, all: MAX_CATCH_UP }[catchUp] : 0;
  const split = Math.max(0, due.length - running);
  return { run: due.slice(split), missed: due.slice(0, split) };
}

export function explainMissed(missed: number[], catchUp: Schedule['catchUp'] | undefined): string {
  const [first, last] = [missed[0], missed.at(-1)].map((at) => new Date(at ?? 0).toISOString());
  const which =
    missed.length === 1
      ? `The tick at ${first} was`
      : `${missed.length} ticks, from ${first} to ${last}, were`;
  if (!catchUp) return `${which} missed: the schedule was stopped before Playbus got there.`;
  const rule = catchUp === 'all' ? `all runs the last ${MAX_CATCH_UP}` : `is ${catchUp}`;
  return `${which} missed while Playbus was down or behind, and catch_up ${rule}.`;
}
