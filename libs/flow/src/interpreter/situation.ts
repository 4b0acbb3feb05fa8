import type { JsonObject, TranscriptEntry } from '@playbus/contracts';
import type { Situation } from '@playbus/steps';
import type { FlowNode } from '../model';
import { takes } from './edges';
import { recordKeyOf } from './reasoning';
import type { Execution, Frame, RunState } from './state';

/** The same for every attempt at a step, so that each plans the same action. */
export class StepSituation implements Situation {
  constructor(
    private readonly state: RunState,
    readonly frame: Frame,
    readonly node: FlowNode,
    readonly startedAt: number,
  ) {}

  get trigger(): JsonObject {
    return this.state.start.trigger;
  }

  get automation(): JsonObject {
    return this.state.automation;
  }

  get userId(): string | undefined {
    return (this.state.start.context?.user_id ?? undefined) as string | undefined;
  }

  get recordKey(): string | undefined {
    return recordKeyOf({ state: this.state, frame: this.frame, now: this.startedAt }, this.node);
  }

  get transcript(): readonly TranscriptEntry[] {
    return this.frame.steps.get(this.node.id)?.transcript ?? [];
  }

  get since(): number {
    return lookBack(this.state, this.frame, this.node, new Map());
  }
}

/**
 * When the step ahead started. Steps that only compute are looked through: an event that the call
 * before an `if` set off must not slip by.
 */
function lookBack(
  state: RunState,
  frame: Frame,
  node: FlowNode,
  known: Map<FlowNode, number>,
): number {
  const history = frame.history?.get(node.id);
  if (history?.target) return history.since;
  const found = known.get(node);
  if (found !== undefined) return found;
  const starts = node.incoming.flatMap((edge) => {
    const source = frame.steps.get(edge.source.id);
    return source && takes(source, edge) ? sinceAfter(state, source, known) : [];
  });
  const { parent } = frame;
  if (starts.length === 0 && parent?.node) return lookBack(state, parent.frame, parent.node, known);
  const since =
    starts.length > 0 ? Math.min(...starts) : (state.start.triggeredAt ?? state.startedAt ?? 0);
  known.set(node, since);
  return since;
}

/** How far back a wait looks that comes straight after this step. */
export function sinceAfter(
  state: RunState,
  { node, frame, attempts, seenUntil, startedAt, transcript }: Execution,
  known = new Map<FlowNode, number>(),
): number {
  if (seenUntil !== undefined) return seenUntil;
  const instant = node !== undefined && attempts === 0 && !node.body && !node.behaviour.expire;
  return instant && !transcript ? lookBack(state, frame, node, known) : startedAt;
}
