import type { PathSegments } from '@playbus/contracts';
import { children, type Expression, type Path, references, spellPath } from '@playbus/expressions';
import type { Written } from '../model';

/** A value that a step reads. */
export interface Read {
  path: Path;
  at: PathSegments;
  from: 'variable' | 'step' | 'elsewhere';
  /** The variable, the step's id, or the first name of the path. */
  name: string;
  /** `from` and `name` in one. */
  origin: string;
  /** The rest of the path, spelt. */
  within: string;
  /** Without it, the step fails. */
  needed: boolean;
}

export function originOf(from: Read['from'], name: string): string {
  return `${from} ${name}`;
}

export function readsOf(written: Written): Read[] {
  const { kind, source } = written.step;
  const isTest = kind?.type === 'condition' || kind?.type === 'guard';
  const isLenient = isTest || source.operation === 'coalesce';
  return written.trees.flatMap(({ tree, at, inFilter }) => {
    const tested = new Set(inFilter ? [] : testedIn(tree));
    return references(tree).flatMap(({ path, role, defaulted, at: inner }): Read[] => {
      if (inFilter && role !== 'value') return [];
      const access = written.names.stepAccess(path);
      const isVariable = !access && written.names.readsVariable(path[0]);
      const from = access ? 'step' : isVariable ? 'variable' : 'elsewhere';
      const name = access?.site.step.id ?? path[0];
      const rest = access ? [...access.head.slice(-1), ...access.rest] : path.slice(1);
      const within = spellPath(access && rest[0] === 'output' ? rest.slice(1) : rest);
      // A step that reads each record of a query that did not run has nothing to do.
      const needed = !isLenient && !defaulted && !tested.has(path) && access?.form !== 'each';
      const origin = originOf(from, name);
      return [{ path, at: [...at, ...inner], from, name, origin, within, needed }];
    });
  });
}

/** A missing value makes a comparison false, and fails nothing. */
function testedIn(tree: Expression): Path[] {
  return ['compare', 'not', 'and', 'or'].includes(tree.kind)
    ? references(tree).map(({ path }) => path)
    : children(tree).flatMap(testedIn);
}
