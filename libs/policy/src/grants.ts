import { type AgentPlan, type Gate, type Intent, type Risk, startAgent } from '@playbus/contracts';

/** Never deletes, definitions or child runs: a list of verbs does not show what those would do. */
const GRANTABLE: Risk[] = ['notify', 'write', 'call', 'send'];

/** The budget of calls that an approved gate gives the agent step behind it, if this call is one. */
export function grantedCalls(
  shown: Gate['next'],
  { risk, proposal }: Pick<Intent, 'risk' | 'proposal'>,
): number {
  if (shown?.verb !== startAgent.name || proposal?.tool === undefined) return 0;
  const { verbs = [], callBudget } = shown.args as unknown as AgentPlan;
  return GRANTABLE.includes(risk) && verbs.includes(proposal.tool) ? callBudget : 0;
}
