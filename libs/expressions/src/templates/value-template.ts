import { DEFAULT_LIMITS, isJsonObject, type Json, nestsDeeperThan } from '@playbus/contracts';
import { parseTemplate } from '../syntax/parse';
import { ParseProblem, tooDeep } from '../syntax/parse-problem';
import { type Expression, list, literal, mapChildren } from '../syntax/tree';

/** The tree is of use only if there are no problems. */
export interface ParsedValue {
  tree: Expression;
  problems: ParseProblem[];
}

type Location = (string | number)[];

function located(node: Expression, at: Location): Expression {
  if (node.kind === 'placeholder') return { ...node, at };
  return mapChildren(node, (child) => located(child, at));
}

/** Parses the templates in a value that lies at `at`, and adds what is wrong to `problems`. */
export function templatesIn(value: Json, at: Location, problems: ParseProblem[]): Expression {
  if (typeof value === 'string') {
    const tree = parseTemplate(value);
    if (!(tree instanceof ParseProblem)) return located(tree, at);
    problems.push(tree.within(at));
  } else if (Array.isArray(value)) {
    return list(value.map((item, index) => templatesIn(item, [...at, index], problems)));
  } else if (isJsonObject(value)) {
    const keys = Object.keys(value);
    const items = keys.map((key) => templatesIn(value[key] ?? null, [...at, key], problems));
    if (items.some(({ kind }) => kind !== 'literal')) return { kind: 'object', keys, items };
  }
  return literal(value);
}

/** Reads every string in a JSON value as a template. Keys stay as they are. */
export function parseValueTemplate(value: Json): ParsedValue {
  if (nestsDeeperThan(value, DEFAULT_LIMITS.nesting)) {
    return { tree: literal(null), problems: [tooDeep(0)] };
  }
  const problems: ParseProblem[] = [];
  return { tree: templatesIn(value, [], problems), problems };
}
