import type { LoggedAction } from '@playbus/contracts';
import { recipientsOf } from '@playbus/policy';
import { type ActionState, currentArgs, undoUntil } from './action';

export function toLoggedAction(action: ActionState): LoggedAction {
  const { id, verb, risk, actor, cause, step, verdict, tier, gate, progress, createdAt } = action;
  const { outcome, error, decision, undone } = progress;
  const args = currentArgs(action);
  return {
    id,
    verb,
    risk,
    args,
    actor,
    step,
    reasoning: action.reasoning,
    runId: cause?.runId ?? null,
    cause: cause ?? null,
    decision: verdict.decision,
    tier: tier ?? null,
    outcome,
    code: error?.code ?? null,
    reason: error?.message ?? (outcome === 'rejected' ? decision?.note : null) ?? null,
    recipients: recipientsOf(verb, args),
    proposalId: verdict.decision === 'propose' ? verdict.proposalId : (gate?.id ?? null),
    decidedBy: decision?.by ?? gate?.by ?? null,
    undoUntil: undoUntil(action) ?? null,
    undone: undone ? { by: undone.by, at: undone.at, conflicts: undone.conflicts } : null,
    createdAt,
  };
}
