// What follows when governance does not simply allow a step's action.
import { fail } from '@playbus/steps';
import { carryOut, recordFailure, situationOf, takeSetback } from './execute';
import type { Outcome, RunInput, StepError } from './protocol';
import { type Execution, type Frame, isActive } from './state';
import type { Turn } from './turn';

type Decided = Extract<RunInput, { type: 'decision' }>;

/** A guardrail speaks of one record. Any other denial, such as for lack of rights, of the run. */
const GUARDRAILS = new Set(['rate_limited', 'recipient_excluded', 'recipient_not_allowed']);
const NOT_APPROVED = new Set(['proposal_rejected', 'proposal_expired', 'proposal_withdrawn']);

export function takeProposal(
  turn: Turn,
  execution: Execution,
  { proposalId, duplicate = false }: Extract<Outcome, { status: 'proposed' }>,
): void {
  const step = situationOf(turn, execution);
  const filed = step.node.behaviour.filed?.(proposalId, duplicate);
  if (filed) return carryOut(turn, step, filed);
  if (execution.approval === 'used') {
    const message = 'The action was approved, and was then taken for a new proposal.';
    return recordFailure(turn, step, fail('approval_lost', message));
  }
  const { frame, nodeId } = execution;
  turn.record({ type: 'proposed', in: frame.key, node: nodeId, at: turn.now, proposalId });
}

/** An approval is only noted: an attempt that is still in flight may be acting on it already. */
export function takeDecision(turn: Turn, execution: Execution, decided: Decided): void {
  if (execution.approval) return;
  const { status, note } = decided;
  if (status === 'approved') {
    const { frame, nodeId } = execution;
    return turn.record({ type: 'approved', in: frame.key, node: nodeId, at: turn.now });
  }
  const ending = status === 'expired' ? status : `was ${status}`;
  const message = `Its proposal ${ending}${note ? `: ${note}` : '.'}`;
  takeDenial(turn, execution, { code: `proposal_${status}`, message });
}

export function takeDenial(turn: Turn, execution: Execution, { code, message }: StepError): void {
  const rejected = NOT_APPROVED.has(code) || undefined;
  const excused = rejected ?? (GUARDRAILS.has(code) || undefined);
  const failure = { ...fail(code, message), blocked: true as const, rejected, excused };
  takeSetback(turn, situationOf(turn, execution), failure);
}

/** Whether a loop item that has gone as far as it can should give its place to the next. */
export function onlyAwaitsPeople({ state, halted }: Turn, item: Frame): boolean {
  const awaitsNobody = state.undecided === 0 && !state.questions?.size;
  if (awaitsNobody || halted || item.parent?.node?.keepsPlaces) return false;
  return [...item.steps.values()]
    .filter(isActive)
    .every(
      ({ phase, loop }) => phase === 'proposed' || phase === 'question' || loop?.open.size === 0,
    );
}
