import {
  type Gate,
  type Intent,
  type Json,
  type Risk,
  sameJson,
  startAgent,
} from '@playbus/contracts';

/** Never deletes, definitions or child runs: a list of verbs does not show what those would do. */
const GRANTABLE: Risk[] = ['notify', 'write', 'call', 'send'];

/** The budget of calls that an approved gate gives the agent step behind it, if this call is one. */
export function grantedCalls(
  shown: Gate['next'],
  { risk, proposal }: Pick<Intent, 'risk' | 'proposal'>,
): number {
  const { tool, plan } = proposal ?? {};
  if (shown?.verb !== startAgent.name || tool === undefined || !plan) return 0;
  // A Retry on a later version may have another plan than the one that was approved.
  if (!sameJson(shown.args, plan as unknown as Json)) return 0;
  return GRANTABLE.includes(risk) && plan.verbs?.includes(tool) ? plan.callBudget : 0;
}

/** Whoever may pass a gate may not be one who could change a definition, or finish a draft. */
export function mayUseGate({ risk, proposal }: Pick<Intent, 'risk' | 'proposal'>): boolean {
  return risk !== 'configure' && !proposal?.needsEdit;
}

/** Whether a gate showed exactly this action, which its approval then covers once. */
export function wasShown(
  shown: Gate['next'],
  { verb, args }: Pick<Intent, 'verb' | 'args'>,
): boolean {
  return shown?.verb === verb && sameJson(shown.args, args as Json);
}
