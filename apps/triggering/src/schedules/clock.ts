import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Bus, Loop } from '@playbus/bus';
import { findUser, type RunRequest, type User } from '@playbus/contracts';
import { EventLog } from '@playbus/event-store';
import {
  coveredUntil,
  fireStream,
  planTicks,
  type Stretch,
  tickFires,
  tickRunId,
  ticksBetween,
  type TriggerHistory,
  type TriggerSpan,
} from '@playbus/firing';
import { nextFires } from '@playbus/triggers';
import { TriggerSets } from '../matching/trigger-sets';
import { CLAIM_SIZE, ScheduleTimers, type Timer } from './schedule-timers';

/** Fires the schedules that are due. Every replica runs one. */
@Injectable()
export class Clock implements OnApplicationBootstrap, OnModuleDestroy {
  private loop?: Loop;

  constructor(
    private readonly timers: ScheduleTimers,
    private readonly triggerSets: TriggerSets,
    private readonly log: EventLog,
    private readonly bus: Bus,
  ) {}

  onApplicationBootstrap(): void {
    this.loop = new Loop('fire schedules', 250, async () => {
      while ((await this.sweep(Date.now())) === CLAIM_SIZE);
    });
  }

  async onModuleDestroy(): Promise<void> {
    await this.loop?.stop();
  }

  private async sweep(now: number): Promise<number> {
    const due = await this.timers.claim(now);
    if (due.length === 0) return 0;
    const histories = new Map<string, Promise<TriggerHistory>>();
    const results = await Promise.allSettled(
      due.map(async (timer) => {
        const history = histories.get(timer.workspaceId) ?? this.triggerSets.now(timer.workspaceId);
        histories.set(timer.workspaceId, history);
        return this.advance(timer, await history, now);
      }),
    );
    await this.timers.reset(
      results.flatMap((one) => (one.status === 'fulfilled' ? one.value : [])),
    );
    for (const result of results) if (result.status === 'rejected') throw result.reason;
    return due.length;
  }

  private async advance(timer: Timer, history: TriggerHistory, now: number): Promise<Timer> {
    const { workspaceId, triggerId, handledUntil } = timer;
    const spans = history.scheduleSpans(triggerId);
    const latest = spans.at(-1) as TriggerSpan;
    const { trigger, target, status, until } = latest;
    const active = status === 'active' && until === Infinity;
    const user = await this.userOf(workspaceId, latest);
    const userZone = user && !trigger.schedule?.timezone ? user.timezone : null;
    // A user's new zone counts from now on: ticks that it would have had are not owed.
    const stretches = stretchesOf(spans, history, timer.userZone ?? userZone);
    const after = handledUntil?.getTime() ?? history.timeOf(spans[0]?.from ?? 0);
    // The timer goes on for a disabled user, so that no tick is owed once they are enabled.
    const ticks = user?.disabled ? [] : ticksBetween(stretches, after, now);
    const due = await this.unfired(timer, ticks);
    const timezone = trigger.schedule?.timezone ?? userZone ?? 'UTC';
    const schedule = active ? trigger.schedule : undefined;
    const plan = planTicks(due, schedule?.catchUp, now);
    const fires = tickFires({ trigger, target, timezone, active }, plan);
    // The first is known to be new. One that is logged already would hold up the rest for good.
    const logged = await Promise.all(
      fires.slice(1).map((fire) => this.log.find(workspaceId, fire)),
    );
    const events = fires.filter((_, index) => !logged[index - 1]);
    const appended =
      events.length > 0 &&
      (await this.log.append({ workspaceId, actor: { kind: 'system' }, events }));
    // Another replica has taken the first of these ticks, and the log tells how far it got.
    if (appended === 'conflict') return { ...timer, handledUntil: new Date(after) };
    const [next] = schedule ? nextFires({ cron: schedule.cron, timezone }, now, 1) : [];
    return { ...timer, userZone, handledUntil: new Date(now), dueAt: next ? new Date(next) : null };
  }

  /** Leaves out what a replica has fired and not lived to note in the timer. */
  private async unfired({ workspaceId, triggerId }: Timer, ticks: number[]): Promise<number[]> {
    let until = -Infinity;
    for (const [index, at] of ticks.entries()) {
      if (at <= until) continue;
      const stream = fireStream(tickRunId(triggerId, at));
      const fire = await this.log.find<RunRequest>(workspaceId, { stream, version: 1 });
      if (!fire) return ticks.slice(index);
      until = coveredUntil(fire.detail);
    }
    return [];
  }

  private async userOf(workspaceId: string, { trigger }: TriggerSpan): Promise<User | undefined> {
    const { userId: user } = trigger;
    return user ? this.bus.expect(findUser, { workspaceId, user }) : undefined;
  }
}

function stretchesOf(
  spans: TriggerSpan[],
  history: TriggerHistory,
  userZone: string | null,
): Stretch[] {
  return spans.flatMap(({ trigger: { schedule }, status, from, until }, index) =>
    schedule && status === 'active'
      ? {
          cron: schedule.cron,
          timezone: schedule.timezone ?? userZone ?? 'UTC',
          // The timer itself says where the first one begins.
          from: index === 0 ? 0 : history.timeOf(from),
          until: history.timeOf(until),
        }
      : [],
  );
}
