import { type Intent, stringifyJson } from '@playbus/contracts';
import { derivedId } from '@playbus/event-store';
import type { Effect } from '@playbus/flow';
import type { LoadedRun } from '../driver/run-loader';

/** What governance is asked about a step's effect. Every attempt has the same key. */
export function intentOf({ workspaceId, id, header }: LoadedRun, effect: Effect): Intent {
  const { errand, actor, chain, target, guardrails } = header;
  if (errand) return errand;
  const { verb, risk, args, step, nodeId, proposal, gateId } = effect;
  const routine =
    risk === 'read' ||
    ((risk === 'call' || risk === 'notify') && !proposal && !guardrails && !actor.agentId);
  return {
    workspaceId,
    actor,
    cause: { runId: id, rootId: chain.rootId, depth: chain.depth },
    key: derivedId('action', id, step, verb.name, stringifyJson(args)),
    verb: verb.name,
    owner: verb.owner,
    risk,
    args,
    step: { definitionId: target.id, nodeId, key: step, definitionName: target.name },
    guardrails,
    proposal,
    gateId,
    reasoning: routine ? undefined : effect.reasoning?.(),
  };
}
