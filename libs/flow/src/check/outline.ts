// A flow as Check sees it: what each step reads and fills, and the ways on from it.
import type { JsonObject, PathSegments } from '@playbus/contracts';
import { type StepKind, verbOf } from '@playbus/steps';
import type { Block, Edge, FlowNode, Written } from '../model';
import { type Read, readsOf } from './reads';

/** The way on from a step that has simply worked. */
const DONE = 'done';

export interface Way {
  name: string;
  /** The handle that it takes, if it succeeds. */
  handle?: string;
  fails?: 'error' | 'blocked';
  /** The jump back that it takes. */
  jump?: Edge;
  /** The steps that may follow. `null` is the run's completion. */
  next: (Outline | null)[];
}

export interface Outline {
  node: FlowNode;
  kind: StepKind;
  source: JsonObject;
  at: PathSegments;
  written: Written;
  reads: Read[];
  fills: string[];
  /** The innermost loop around it. */
  loop?: Outline;
  ways: Way[];
}

/** Each step comes after all that lead to it. */
export function outlinesOf(root: Block): Outline[] {
  const outlines = new Map<FlowNode, Outline>();
  const add = (block: Block, loop?: Outline): void => {
    for (const node of block.nodes) {
      const written = node.written as Written;
      const { source, at } = written.step;
      const kind = written.step.kind as StepKind;
      const fills = kind.fills?.(source) ?? [];
      const reads = readsOf(written);
      const outline: Outline = { node, kind, source, at, written, reads, fills, loop, ways: [] };
      outlines.set(node, outline);
      if (kind.type === 'loop') add(node.body as Block, outline);
    }
  };
  add(root);
  for (const outline of outlines.values()) {
    outline.ways = waysOf(outline).map((way) => follow(outline, way, outlines));
  }
  return [...outlines.values()];
}

/** Whether it changes something. A `fetch` is taken for a read. */
export function acts({ kind, source }: Outline): boolean {
  const verb = verbOf(kind.each ?? kind, source);
  return verb !== undefined && verb.risk !== 'read' && !kind.steers && kind.type !== 'fetch';
}

function edgesOf({ outgoing, jumps }: FlowNode): Edge[] {
  return [...outgoing, ...jumps];
}

function waysOf({ node, kind, source }: Outline): Omit<Way, 'next'>[] {
  const edges = edgesOf(node);
  if (kind.type === 'fail') return [{ name: 'error', fails: 'error' }];
  if (kind.showsNext) return [{ name: 'approved' }, { name: 'rejected', fails: 'blocked' }];
  if (kind.type === 'guard') return [{ name: 'passed' }, { name: 'blocked', fails: 'blocked' }];
  const isHandled = edges.some(({ when }) => when === 'error');
  const failure = isHandled ? [{ name: 'error', fails: 'error' as const }] : [];
  if (kind.type === 'loop') {
    const listed = source.iteratorExpression;
    const names = Array.isArray(listed) && listed.length > 0 ? ['items'] : ['items', 'empty'];
    return [...names.map((name) => ({ name })), ...failure];
  }
  const handles = edges.some(({ handle }) => handle !== undefined) && kind.handles?.(source);
  const ways = handles ? handles.map((handle) => ({ name: handle, handle })) : [{ name: DONE }];
  return [...ways, ...failure];
}

function follow(outline: Outline, way: Omit<Way, 'next'>, outlines: Map<FlowNode, Outline>): Way {
  const taken = ({ node }: Outline, { fails, handle }: Partial<Way>): Edge[] =>
    edgesOf(node).filter((edge) =>
      fails ? edge.when === 'error' : edge.when === 'done' && edge.handle === handle,
    );
  const after = (from: Outline, by: Partial<Way>): Way['next'] => {
    const edges = taken(from, by);
    if (edges.length > 0) return edges.map(({ target }) => outlines.get(target) as Outline);
    if (from.loop) return after(from.loop, { fails: by.fails });
    return by.fails ? [] : [null];
  };
  const { node, kind } = outline;
  const jump = taken(outline, way).find((edge) => node.jumps.includes(edge));
  const isEntering = kind.type === 'loop' && way.name === 'items';
  const entries = isEntering ? (node.body as Block).nodes.filter(({ entry }) => entry) : [];
  if (entries.length > 0)
    return { ...way, jump, next: entries.map((entry) => outlines.get(entry) as Outline) };
  return { ...way, jump, next: kind.type === 'end' && !way.fails ? [null] : after(outline, way) };
}
