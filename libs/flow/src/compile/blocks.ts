// Builds the nodes and edges that the interpreter walks. What the nodes do is filled in afterwards.
import { type Behaviour, done } from '@playbus/steps';
import { stepKeyOf } from '../interpreter/evolve-step';
import { type Block, type Edge, type FailurePolicy, type FlowNode, leadsTo } from '../model';
import { type Arrangement, topological } from './arrange';
import type { DraftEdge, DraftStep } from './draft';

/** A step, and where it is in the flow. */
export interface Site {
  step: DraftStep;
  node: FlowNode;
  /** Absent if the step cannot be reached. */
  block?: Block;
  /** The innermost loop around it. */
  loop?: Site;
  /** For a loop: the block of its body. */
  body?: Block;
}

/** Stands in for a kind that is unknown, in a flow that will never run. */
const UNKNOWN: Behaviour = { type: 'unknown', plan: () => done(null) };

export function newBlock(): Block {
  return { nodes: [], byId: new Map(), jumps: [] };
}

export function newNode(id: string, behaviour: Behaviour, policy: FailurePolicy): FlowNode {
  return {
    id,
    key: stepKeyOf(id),
    behaviour,
    resolve: () => ({}),
    excuse: undefined,
    policy,
    risk: undefined,
    records: undefined,
    gate: undefined,
    entry: false,
    incoming: [],
    outgoing: [],
    jumps: [],
    bit: 0n,
    ancestors: 0n,
    body: undefined,
    concurrency: 1,
    keepsPlaces: false,
    implicit: false,
    unnamed: undefined,
    written: undefined,
  };
}

export function addNode(block: Block, node: FlowNode): void {
  node.bit = 1n << BigInt(block.nodes.length);
  block.nodes.push(node);
  block.byId.set(node.id, node);
}

/** The sites that can be reached come first, each after all that lead to it. */
export function buildBlocks(
  steps: DraftStep[],
  arrangement: Arrangement,
): { root: Block; sites: Map<DraftStep, Site> } {
  const root = newBlock();
  const sites = new Map<DraftStep, Site>();
  for (const step of new Set([...arrangement.order, ...steps])) {
    const node = newNode(step.id, step.kind ?? UNKNOWN, step.policy);
    const loops = arrangement.loopsOf.get(step);
    const loop = sites.get(loops?.at(-1) as DraftStep);
    const block = loops && (loop?.body ?? root);
    node.entry = arrangement.entries.has(step);
    if (step.kind?.type === 'loop') node.body = newBlock();
    if (step.stem !== undefined) node.unnamed = { stem: step.stem, source: step.source };
    if (block) addNode(block, node);
    sites.set(step, { step, node, block, loop, body: node.body });
  }
  const edgeOf = ({ source, target, when, handle }: DraftEdge): Edge => ({
    source: (sites.get(source) as Site).node,
    target: (sites.get(target) as Site).node,
    when: when === 'error' ? when : 'done',
    handle,
  });
  for (const edge of arrangement.edges) connect(edgeOf(edge));
  for (const drafted of arrangement.jumps) {
    const jump = edgeOf(drafted);
    jump.source.jumps.push(jump);
    sites.get(drafted.source)?.block?.jumps.push(jump);
  }
  for (const block of [root, ...[...sites.values()].flatMap(({ body }) => body ?? [])]) {
    sortBlock(block);
    for (const jump of block.jumps) holdJoins(block, jump);
  }
  return { root, sites };
}

function connect(edge: Edge): void {
  edge.source.outgoing.push(edge);
  edge.target.incoming.push(edge);
}

function sortBlock(block: Block): void {
  block.nodes = topological(
    block.nodes,
    block.nodes.flatMap(({ outgoing }) => outgoing),
  );
  for (const node of block.nodes) {
    node.ancestors = node.incoming.reduce(
      (all, { source }) => all | source.ancestors | source.bit,
      0n,
    );
  }
}

/**
 * A step that joins a way out of a cycle with a branch from elsewhere must wait for the last pass.
 * Otherwise it would take that way for dead in the first pass, and run too early.
 */
function holdJoins(block: Block, { source, target }: Edge): void {
  const repeats = (node: FlowNode): boolean => node === target || leadsTo(target, node);
  const joins = block.nodes.filter(
    (node) =>
      leadsTo(target, node) &&
      node !== source &&
      !leadsTo(node, source) &&
      (node.entry || node.incoming.some((edge) => edge.when !== 'order' && !repeats(edge.source))),
  );
  for (const join of joins) connect({ source, target: join, when: 'order' });
  if (joins.length > 0) sortBlock(block);
}
