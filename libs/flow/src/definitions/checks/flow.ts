import type { Json } from '@playbus/contracts';
import { compileGraph, compileSequence } from '../../compile/compile-flow';
import type { CompileContext, Compiled } from '../../compile/context';
import { under } from '../problems';
import type { Fields } from '../schema/documents';

/** Compiles whichever shape the document has, with paths from its root. */
export function compileFlow(fields: Fields, context: CompileContext): Compiled | undefined {
  const key = (['flowDefinition', 'flow', 'steps'] as const).find((name) => fields[name]);
  if (key) {
    const compile = key === 'steps' ? compileSequence : compileGraph;
    return moved(compile(fields[key] as Json, context), (path) => under([key], path));
  }
  if (fields.target_playbook === undefined) return undefined;
  const run = { id: 'run', type: 'playbook_run', data: { playbookName: fields.target_playbook } };
  return moved(compileGraph({ nodes: [run], edges: [] }, context), () => 'target_playbook');
}

function moved(compiled: Compiled, move: (path?: string) => string): Compiled {
  return {
    ...compiled,
    problems: compiled.problems.map((problem) => ({ ...problem, path: move(problem.path) })),
    references: compiled.references.map((named) => ({ ...named, path: move(named.path) })),
  };
}
