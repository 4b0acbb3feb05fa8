import { isJsonObject, type JsonObject } from '@playbus/contracts';
import type { Decision } from '@playbus/steps';
import type { Block, FlowNode } from '../model';

export function nodesIn({ nodes }: Block): FlowNode[] {
  return nodes.flatMap((node) => [node, ...(node.body ? nodesIn(node.body) : [])]);
}

/** From now on, what `fields` gives is laid over the node's output. Not for a flow that is shared. */
export function overlayOutput(node: FlowNode, fields: () => JsonObject | undefined): void {
  const { behaviour } = node;
  const laid = <Made extends Decision | undefined>(decision: Made): Made => {
    const given = decision?.type === 'done' && fields();
    if (!given) return decision;
    const { output } = decision as Extract<Decision, { type: 'done' }>;
    return { ...decision, output: { ...(isJsonObject(output) && output), ...given } };
  };
  node.behaviour = {
    ...behaviour,
    finish: (result, input, situation): Decision =>
      laid(behaviour.finish?.(result, input, situation) ?? { type: 'done', output: result }),
    signal: (...given): Decision | undefined => laid(behaviour.signal?.(...given)),
  };
}
