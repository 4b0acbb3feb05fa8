import type {
  ActiveTrigger,
  DefinitionStatus,
  LoggedEvent,
  Target,
  TriggerSetChange,
} from '@playbus/contracts';
import { TriggerIndex } from '@playbus/triggers';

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
  private readonly current = new TriggerIndex<TriggerSpan>();
  /** Apart from the current ones, so that old versions cost a fresh event nothing. */
  private readonly replaced = new TriggerIndex<TriggerSpan>();

  /** Takes the changes in order. One that it already has is passed over. */
  apply(version: number, { target, status, triggers }: TriggerSetChange): void {
    if (version <= this.version) return;
    this.version = version;
    for (const span of this.openByTarget.get(target.id) ?? []) {
      span.until = version;
      if (span.status !== 'active') continue;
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
    if (status === 'active') for (const span of spans) this.current.add(span.trigger, span);
  }

  /** The active triggers that the event matches. */
  match({ type, data = {}, time, triggerSet }: LoggedEvent): TriggerSpan[] {
    const event = { type, data, time };
    const matches = this.current.match(event);
    if (triggerSet >= this.version) return matches;
    return [...matches, ...this.replaced.match(event)].filter((span) => covers(span, triggerSet));
  }

  /** All triggers in one version of the set, whatever their status. */
  at(version: number): TriggerSpan[] {
    return this.spans.filter((span) => covers(span, version));
  }
}

function covers({ from, until }: TriggerSpan, version: number): boolean {
  return from <= version && version < until;
}
