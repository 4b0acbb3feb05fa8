import {
  type ActiveTrigger,
  type DefinitionStatus,
  type LoggedEvent,
  reaches,
  type RecordChange,
  type Target,
  type TriggerSetChange,
} from '@playbus/contracts';
import { kindKey } from '@playbus/expressions';
import { type MatchedEvent, TriggerIndex } from '@playbus/triggers';

/** A trigger as it stood in the versions of its workspace's trigger set from `from` up to `until`. */
export interface TriggerSpan {
  trigger: ActiveTrigger;
  target: Target;
  status: DefinitionStatus;
  from: number;
  until: number;
}

/** Every version of one workspace's trigger set, so that an event meets the one it was logged under. */
export class TriggerHistory {
  version = 0;
  private readonly spans: TriggerSpan[] = [];
  private readonly openByTarget = new Map<string, TriggerSpan[]>();
  private readonly times = new Map<number, number>();
  private readonly scheduled = new Map<string, TriggerSpan[]>();
  /** The kinds of entity that a trigger on changes of data has named, in any version. */
  private readonly watchedKinds = new Set<string>();
  private readonly current = new TriggerIndex<TriggerSpan>();
  /** Apart from the current ones, so that old versions cost a fresh event nothing. */
  private readonly replaced = new TriggerIndex<TriggerSpan>();

  /** Takes the changes in order. One that it already has is passed over. */
  apply(version: number, { target, status, triggers }: TriggerSetChange, time: string): void {
    if (version <= this.version) return;
    this.version = version;
    this.times.set(version, Date.parse(time));
    for (const span of this.openByTarget.get(target.id) ?? []) {
      span.until = version;
      if (!isLive(span)) continue;
      this.current.remove(span);
      this.replaced.add(span.trigger, span);
    }
    const spans = triggers.map((trigger) => ({
      trigger,
      target,
      status,
      from: version,
      until: Infinity,
    }));
    this.openByTarget.set(target.id, spans);
    this.spans.push(...spans);
    for (const span of spans.filter(({ trigger }) => trigger.schedule))
      if (!this.scheduled.get(span.trigger.id)?.push(span))
        this.scheduled.set(span.trigger.id, [span]);
    for (const span of spans.filter(isLive)) {
      const { on, filters } = span.trigger;
      this.current.add(span.trigger, span);
      if (on) this.watchedKinds.add(kindKey(filters?.profileSlug as string));
    }
  }

  /** Whether `match` needs this event's detail, which a delivery leaves out. */
  needsDetail(event: LoggedEvent): boolean {
    if (this.watchedKinds.size === 0 || !isEntityChange(event)) return false;
    return this.watchedKinds.has(kindKey(event.data?.profileSlug as string));
  }

  /** The active triggers that the event matches. */
  match(logged: LoggedEvent): TriggerSpan[] {
    const { triggerSet } = logged;
    const event = toMatched(logged);
    const matches = this.current.match(event);
    if (triggerSet >= this.version && !logged.actor.privateTo) return matches;
    return [...matches, ...this.replaced.match(event)].filter(
      (span) => covers(span, triggerSet) && reaches(logged, span.trigger.userId),
    );
  }

  /** Every state that a schedule has been in, oldest first. */
  scheduleSpans(triggerId: string): TriggerSpan[] {
    return this.scheduled.get(triggerId) ?? [];
  }

  /** When a version began, in milliseconds; infinity for one that has not. */
  timeOf(version: number): number {
    return this.times.get(version) ?? Infinity;
  }

  /** All triggers in one version of the set, whatever their status. */
  at(version: number): TriggerSpan[] {
    return this.spans.filter((span) => covers(span, version));
  }
}

export function toMatched(event: LoggedEvent): MatchedEvent {
  const { type, data = {}, time, detail } = event;
  return { type, data, time, change: isEntityChange(event) ? (detail as RecordChange) : undefined };
}

function isEntityChange({ stream }: LoggedEvent): boolean {
  return stream.startsWith('entity:');
}

function isLive({ status, trigger }: TriggerSpan): boolean {
  return status === 'active' && trigger.worker?.enabled !== false;
}

function covers({ from, until }: TriggerSpan, version: number): boolean {
  return from <= version && version < until;
}
