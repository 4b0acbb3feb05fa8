import { callVerb, type JsonObject, type VerbCall } from '@playbus/contracts';
import { InputFault, isBuiltInVerb, resolveCall } from '@playbus/steps';
import { StepSituation } from '../interpreter/situation';
import type { Place } from '../interpreter/state';
import type { FlowNode } from '../model';
import type { Site } from './blocks';
import type { Findings } from './context';

export function compileGate({ step, node }: Site, findings: Findings): void {
  if (step.policy.continueOnError) {
    const message = 'With continueOnError, a run could pass this gate without an approval.';
    findings.error('invalid_field', step.at, message, 'Give it an error handler instead.');
  }
  showNext(node);
}

/** Adds the next step's action to a gate's input. A gate that leads to several steps shows none. */
function showNext(gate: FlowNode): void {
  const [edge, another] = gate.outgoing.filter(({ when }) => when === 'done');
  if (!edge || another || edge.target.body) return;
  const { resolve } = gate;
  edge.target.gate = gate;
  gate.resolve = (place): JsonObject => {
    const next = actionOf(edge.target, place);
    return next ? { ...resolve(place), next } : resolve(place);
  };
}

/** The action that governance will be asked about, so that it finds the gate to have shown it. */
function namedAction(call: VerbCall, { now }: Place): JsonObject | undefined {
  if (!isBuiltInVerb(call.verb)) return { verb: call.verb, args: call.input };
  const resolved = resolveCall(call, [], now);
  if (!('verb' in resolved) || resolved.verb.risk === 'read') return undefined;
  return { verb: resolved.verb.name, args: resolved.args };
}

function actionOf(node: FlowNode, place: Place): JsonObject | undefined {
  try {
    if (node.excuse?.(place)) return undefined;
    const situation = new StepSituation(place.state, place.frame, node, place.now);
    const decision = node.behaviour.plan(node.resolve(place), situation);
    // A draft or a gate asks for itself, and a read needs no leave.
    if (decision.type !== 'perform' || decision.proposal || decision.verb.risk === 'read')
      return undefined;
    if (decision.verb === callVerb) return namedAction(decision.args as unknown as VerbCall, place);
    return { verb: decision.verb.name, args: decision.args };
  } catch (error) {
    // It may read what the gate will give. If it is at fault, it fails in its own turn.
    if (error instanceof InputFault) return undefined;
    throw error;
  }
}
