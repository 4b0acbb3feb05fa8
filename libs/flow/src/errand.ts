import type { JsonObject, Limits, Verb } from '@playbus/contracts';
import type { Behaviour } from '@playbus/steps';
import { DEFAULT_POLICY } from './compile/failure-policy';
import type { Flow, FlowNode } from './model';

/** A flow of one step that performs the action, with the default retries. */
export function errandFlow(verb: Verb<never, unknown>, args: JsonObject, limits: Limits): Flow {
  const plan: Behaviour['plan'] = () => ({ type: 'perform', verb, args, risk: verb.risk });
  return singleStepFlow('errand', { type: verb.name, plan }, {}, limits);
}

export function singleStepFlow(
  id: string,
  behaviour: Behaviour,
  input: JsonObject,
  limits: Limits,
): Flow {
  const node: FlowNode = {
    id,
    key: id,
    behaviour,
    resolve: () => input,
    policy: DEFAULT_POLICY,
    entry: true,
    incoming: [],
    outgoing: [],
    jumps: [],
    bit: 1n,
    ancestors: 0n,
    concurrency: 1,
    implicit: false,
  };
  const root = { nodes: [node], byId: new Map([[node.id, node]]), jumps: [] };
  return {
    root,
    limits,
    needs: { constants: [], state: false, templates: [], user: false },
    references: [],
  };
}
