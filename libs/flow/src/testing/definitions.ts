// Short ways to write flows in tests.
import { DEFAULT_LIMITS, type Json, type JsonObject } from '@playbus/contracts';
import { compileGraph, compileSequence } from '../compile/compile-flow';
import type { CompileContext, Compiled } from '../compile/context';
import type { Flow } from '../model';

type Nodes = Record<string, [type: string, data?: JsonObject]>;

/** Adds a trigger called `start`. `start > a`, `a:no > b > c` and so on are edges, with their handles. */
export function graph(nodes: Nodes, ...chains: string[]): JsonObject {
  const edges = chains.flatMap((chain) => {
    const ends = chain.split(' > ').map((end) => end.split(':'));
    return ends.slice(1).map(([target = ''], index) => {
      const [source = '', sourceHandle = null] = ends[index] ?? [];
      return { source, target, sourceHandle };
    });
  });
  const all: Nodes = { start: ['trigger'], ...nodes };
  return {
    nodes: Object.entries(all).map(([id, [type, data = {}]]) => ({ id, type, data })),
    edges,
  };
}

/** A node that fetches this path. */
export function call(path: string, more: JsonObject = {}): Nodes[string] {
  return ['fetch', { url: `https://api.test/${path}`, ...more }];
}

/** The same as a step of a sequence. */
export function get(path: string, more: JsonObject = {}): JsonObject {
  return { tool: 'fetch', ...call(path, more)[1] };
}

/** A list is a sequence. */
export function compiled(source: Json, context: Partial<CompileContext> = {}): Compiled {
  const compile = Array.isArray(source) ? compileSequence : compileGraph;
  return compile(source, { limits: DEFAULT_LIMITS, ...context });
}

export function flowOf(source: Json, context?: Partial<CompileContext>): Flow {
  const { flow, problems } = compiled(source, context);
  if (!flow) throw new Error(problems.map(({ path, message }) => `${path}: ${message}`).join('\n'));
  return flow;
}
