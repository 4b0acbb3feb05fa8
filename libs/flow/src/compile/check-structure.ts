import { type Edge, type FlowNode, leadsTo } from '../model';
import type { Site } from './blocks';
import type { Findings } from './context';
import type { Draft, DraftStep } from './draft';

export function checkStructure(
  draft: Draft,
  sites: Map<DraftStep, Site>,
  findings: Findings,
): void {
  // A mistake in an edge or a goto cuts off what follows, and that need not be said as well.
  const isSound = !findings.problems.some(({ code }) => /^edge_|^unknown_step$|_id$/.test(code));
  for (const { step, node, block, body } of sites.values()) {
    if (!block && isSound) {
      const hint =
        draft.numbered.length > 0
          ? 'The step before it never goes on to it.'
          : 'Add an edge that leads to it.';
      findings.warning('unreachable_step', step.at, `The step "${step.id}" can never run.`, hint);
    } else if (body?.nodes.length === 0 && isSound) {
      const hint = 'In a graph, hang the steps to repeat on its "body" handle.';
      findings.warning('empty_loop', step.at, `The loop "${step.id}" has no step to repeat.`, hint);
    }
    // A goto says what it means; an edge may have been drawn the wrong way round.
    const endless =
      step.kind?.type === 'goto'
        ? undefined
        : node.jumps.find((jump) => block && isEndless(jump, block.nodes));
    if (endless) {
      const message = `The edge from "${step.id}" back to "${endless.target.id}" makes a cycle with no way out.`;
      findings.error(
        'flow_has_cycle',
        step.at,
        message,
        'Go back from a condition, or use a loop.',
      );
    }
  }
}

/** Whether the jump follows from its target with no choice on the way. */
function isEndless(jump: Edge, nodes: FlowNode[]): boolean {
  const isCertain = ({ when, handle }: Edge): boolean => when === 'done' && handle === undefined;
  const certain = new Set([jump.target]);
  for (const node of nodes) {
    if (
      leadsTo(jump.target, node) &&
      node.incoming.some((edge) => isCertain(edge) && certain.has(edge.source))
    ) {
      certain.add(node);
    }
  }
  const canFailOut = [...certain].some(({ outgoing }) =>
    outgoing.some(({ when }) => when === 'error'),
  );
  return isCertain(jump) && certain.has(jump.source) && !canFailOut;
}
