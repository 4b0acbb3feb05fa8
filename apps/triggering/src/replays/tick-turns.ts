import { Injectable } from '@nestjs/common';
import { Bus } from '@playbus/bus';
import { findUser, type Replay, type Schedule } from '@playbus/contracts';
import { requestTick, type Stretch, type TriggerHistory, type TriggerSpan } from '@playbus/firing';
import { firesAfter, matchesPattern } from '@playbus/triggers';
import type { Attempts } from './attempts';
import { type Candidate, isOwed, Refiring } from './refiring';
import { isOver, liveSpans, targetOf, type Turn } from './turn';

/** Working out one tick takes up to a millisecond, during which nothing else runs. */
const TICKS_AT_A_TIME = 25;

/**
 * When a schedule was due, paused or not. Each past version counts for its own time: by today's
 * expression, a report that was moved from 8 to 9 would seem to have missed every day.
 */
function stretchesOf(
  history: TriggerHistory,
  { trigger }: TriggerSpan,
  { backfill }: Replay,
  userZone: string,
): Stretch[] {
  const stretch = (schedule: Schedule | undefined, from: number, until: number): Stretch[] =>
    schedule ? [{ cron: schedule.cron, timezone: schedule.timezone ?? userZone, from, until }] : [];
  const past = history
    .scheduleSpans(trigger.id)
    .flatMap((span) =>
      stretch(span.trigger.schedule, history.timeOf(span.from), history.timeOf(span.until)),
    );
  return [...(backfill ? stretch(trigger.schedule, -Infinity, past[0]?.from ?? 0) : []), ...past];
}

/** The first ticks after `after` and before `before`. */
function nextTicks(stretches: Stretch[], after: number, before: number): [number, Stretch][] {
  const ticks: [number, Stretch][] = [];
  for (const stretch of stretches.filter(({ until }) => until > after)) {
    for (const at of firesAfter(stretch, Math.max(stretch.from, after))) {
      if (at > stretch.until || at >= before) break;
      if (ticks.push([at, stretch]) === TICKS_AT_A_TIME) return ticks;
    }
  }
  return ticks;
}

/** Feeds the ticks of a replay's range to today's schedules. */
@Injectable()
export class TickTurns {
  constructor(
    private readonly refiring: Refiring,
    private readonly bus: Bus,
  ) {}

  /** Resolves with whether the last tick is done. */
  async take(turn: Turn): Promise<boolean> {
    const { replay, cursor, history } = turn;
    if (replay.type && !matchesPattern(replay.type, 'schedule')) return true;
    const schedules = liveSpans(history, targetOf(replay))
      .filter(({ trigger }) => trigger.schedule && trigger.id >= (cursor.tick?.triggerId ?? ''))
      .sort((left, right) => (left.trigger.id < right.trigger.id ? -1 : 1));
    for (const span of schedules) if (!(await this.takeOne(turn, span))) return false;
    return true;
  }

  private async takeOne(turn: Turn, span: TriggerSpan): Promise<boolean> {
    const { workspaceId, replay, cursor, history } = turn;
    const { trigger, target } = span;
    if (cursor.tick?.triggerId !== trigger.id)
      cursor.tick = { triggerId: trigger.id, after: Date.parse(replay.since) - 1 };
    const user = trigger.userId;
    const userZone = user && (await this.bus.expect(findUser, { workspaceId, user })).timezone;
    const stretches = stretchesOf(history, span, replay, userZone ?? 'UTC');
    const event = { workspaceId, actor: { kind: 'system' }, position: 0 } as const;
    while (!isOver(turn)) {
      const ticks = nextTicks(stretches, cursor.tick.after, Date.parse(replay.until));
      if (ticks.length === 0) return true;
      const candidates = ticks.map(([at, { timezone }]): Candidate => {
        const request = requestTick({ trigger, target, timezone, active: true }, at);
        return { span, event, runId: request.runId, request: () => request };
      });
      const looks = await this.refiring.look(workspaceId, replay, candidates);
      let taken = 0;
      for (; taken < ticks.length && turn.allowance > 0; taken++)
        if (isOwed(replay, looks[taken] as Attempts)) turn.allowance--;
      await this.refiring.settle(workspaceId, replay, candidates.slice(0, taken), looks);
      replay.ticks += taken;
      cursor.tick.after = ticks[taken - 1]?.[0] as number;
    }
    return false;
  }
}
