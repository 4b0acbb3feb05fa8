// Finds out from the edges which steps can be reached, which edges lead back, and what lies in which loop.
import type { Findings } from './context';
import { type Draft, type DraftEdge, type DraftStep, groupBy } from './draft';

/** In a loop without handles, Synap ends the body at these kinds and runs them once, after it. */
const AFTER_PLAIN_LOOP = new Set([
  ...['switch', 'delay', 'loop', 'entity_read', 'related_entities', 'compute', 'select', 'claim'],
  ...['guard', 'sub_automation'],
]);

/** Each costs the compiler a pass over the whole flow. */
const MAX_JUMPS = 100;

export interface Arrangement {
  /** The steps that can be reached, each after all that lead to it. */
  order: DraftStep[];
  /** The loops around each of them, outermost first. */
  loopsOf: Map<DraftStep, DraftStep[]>;
  entries: Set<DraftStep>;
  /** Each stays within one block. */
  edges: DraftEdge[];
  jumps: DraftEdge[];
}

export function arrange(draft: Draft, findings: Findings): Arrangement {
  const { forward, backward } = classify(draft);
  const order = topological(draft.entries, forward);
  const into = groupBy(forward, ({ target }) => target);
  const plain = new Set(forward.filter(({ when }) => when === 'plain').map(({ source }) => source));
  const result: Arrangement = {
    order,
    loopsOf: new Map(),
    entries: new Set(draft.entries),
    edges: [],
    jumps: [],
  };
  const inside = ({ source, when }: DraftEdge): DraftStep[] => {
    const loops = result.loopsOf.get(source) ?? [];
    return when === 'body' || when === 'plain' ? [...loops, source] : loops;
  };
  for (const step of order) {
    const incoming = into.get(step) ?? [];
    // A step that is also reached from outside a loop comes after that loop.
    const loops = commonStart(incoming.map(inside));
    const endsBody = AFTER_PLAIN_LOOP.has(step.kind?.type ?? '');
    result.loopsOf.set(
      step,
      endsBody && plain.has(loops.at(-1) as DraftStep) ? loops.slice(0, -1) : loops,
    );
    for (const edge of incoming) place(edge, inside(edge), plain, result, findings);
  }
  const excess = backward[MAX_JUMPS];
  if (excess)
    findings.error(
      'too_many_jumps',
      excess.at,
      `A flow has at most ${MAX_JUMPS} ways back to an earlier step.`,
    );
  for (const edge of backward.slice(0, MAX_JUMPS)) {
    const from = inside(edge);
    // Some editors draw the end of a body as an edge back to its loop.
    if (from.at(-1) === edge.target) continue;
    if (from.at(-1) === result.loopsOf.get(edge.target)?.at(-1)) result.jumps.push(edge);
    else leavesLoop(edge, findings);
  }
  return result;
}

function place(
  edge: DraftEdge,
  from: DraftStep[],
  plain: Set<DraftStep>,
  result: Arrangement,
  findings: Findings,
): void {
  const { target, when, handle } = edge;
  const left = from[result.loopsOf.get(target)?.length ?? 0];
  if (!left) {
    if (when === 'body' || when === 'plain') result.entries.add(target);
    else result.edges.push(edge);
    return;
  }
  // The target runs once after the loop, whatever an item decided. Only Synap's rule asks for that.
  if (when === 'error' || when === 'body' || (handle !== undefined && !plain.has(left)))
    leavesLoop(edge, findings);
  result.edges.push({ ...edge, source: left, when: 'done', handle: undefined });
}

function leavesLoop({ source, target, at }: DraftEdge, findings: Findings): void {
  const message = `The edge from "${source.id}" to "${target.id}" crosses the border of a loop's body.`;
  const hint =
    'A step is either in the body, and reached only from there, or hangs on the "done" handle.';
  findings.error('edge_leaves_loop', at, message, hint);
}

function commonStart([first = [], ...others]: DraftStep[][]): DraftStep[] {
  return first.filter((loop, depth) => others.every((other) => other[depth] === loop));
}

/** An edge leads back if its target is on the way from the start to its source. */
function classify({ entries, edges }: Draft): { forward: DraftEdge[]; backward: DraftEdge[] } {
  const outOf = groupBy(edges, ({ source }) => source);
  const onTheWay = new Map<DraftStep, boolean>();
  const back = new Set<DraftEdge>();
  const visit = (step: DraftStep): void => {
    onTheWay.set(step, true);
    for (const edge of outOf.get(step) ?? []) {
      if (onTheWay.get(edge.target)) back.add(edge);
      else if (!onTheWay.has(edge.target)) visit(edge.target);
    }
    onTheWay.set(step, false);
  };
  entries.forEach(visit);
  return {
    forward: edges.filter((edge) => onTheWay.has(edge.source) && !back.has(edge)),
    backward: [...back],
  };
}

/** Breadth first, in the order in which the edges were written. */
export function topological<Step>(roots: Step[], edges: { source: Step; target: Step }[]): Step[] {
  const outOf = groupBy(edges, ({ source }) => source);
  const unmet = new Map(
    [...groupBy(edges, ({ target }) => target)].map(([step, { length }]) => [step, length]),
  );
  const order = roots.filter((root) => !unmet.has(root));
  for (const step of order) {
    for (const { target } of outOf.get(step) ?? []) {
      unmet.set(target, (unmet.get(target) as number) - 1);
      if (unmet.get(target) === 0) order.push(target);
    }
  }
  return order;
}
