import type { Json, JsonObject } from '@playbus/contracts';
import { compile, compilePattern, TOP } from '../evaluation/compile';
import { checkPatternLength } from '../evaluation/compile-comparison';
import { versionedField } from '../evaluation/compile-path';
import { EvaluationFailure, nameOf, returningFailure, typeOf } from '../evaluation/failure';
import type { Scope } from '../evaluation/scope';
import { ParseProblem } from '../syntax/parse-problem';
import { references, type Role } from '../syntax/references';
import { children, compare, literal, mapChildren, not } from '../syntax/tree';
import type { Expression, Node } from '../syntax/tree';
import { isTruthy } from '../values/compare';

/** A filter with nothing left to resolve but the record's fields. It is plain JSON data. */
export interface ClosedFilter {
  tree: Expression;
  /** What derived fields count from, in milliseconds since 1970. */
  now: number;
}

function fault(node: Expression): string | undefined {
  if (node.kind === 'changed' || (node.kind === 'path' && node.path[0] === 'old')) {
    const isChange = node.kind === 'changed' || versionedField(node.path);
    return isChange ? 'A query sees no change, so it cannot use changed() or "old.".' : undefined;
  }
  const hasField = (part: Expression): boolean =>
    references(part).some(({ role }) => role !== 'value');
  if (node.kind === 'pipe' && hasField(node)) {
    return `A query cannot put the field ${nameOf(node)} through a pipe.`;
  }
  if (node.kind === 'compare' && node.operator === 'like' && hasField(node.right)) {
    return `A query cannot use the field ${nameOf(node.right)} as a LIKE pattern.`;
  }
  return undefined;
}

function faults(tree: Expression): ParseProblem[] {
  if (tree.kind === 'placeholder') return [];
  const message = fault(tree);
  if (!message) return children(tree).flatMap(faults);
  const offset = 'offset' in tree ? tree.offset : (references(tree)[0]?.offset ?? 0);
  return [new ParseProblem('bad_filter', message, offset)];
}

// Keeps a statement well within PostgreSQL's 65,535 parameters. A list of values is one term.
const MAX_TERMS = 5000;

function terms(node: Expression): number {
  if (node.kind === 'path') return node.path.length;
  return children(node).reduce((count, child) => count + terms(child), 1);
}

/** What a condition may hold but a query's filter may not. */
export function checkFilter(tree: Expression): ParseProblem[] {
  if (terms(tree) <= MAX_TERMS) return faults(tree);
  const message = `The filter has more than ${MAX_TERMS} names, values and operators, which is the limit.`;
  return [new ParseProblem('bad_filter', message, 0, 'Match many values with IN and a list.')];
}

function readsRecord(node: Expression, scope: Scope, role: Role): boolean {
  if (node.kind === 'placeholder') return false;
  if (node.kind === 'path') return role === 'field' || scope.lookup(node.path[0]) === undefined;
  if (node.kind !== 'compare') return children(node).some((one) => readsRecord(one, scope, role));
  return readsRecord(node.left, scope, role) || readsRecord(node.right, scope, 'either');
}

/** Stands for a value from the scope that turned out to be null. */
const UNKNOWN = literal(null);

function closeValue(node: Expression, scope: Scope, role: Role): Expression {
  if (node.kind === 'literal') return node;
  if (!readsRecord(node, scope, role)) {
    const value = compile({ kind: 'placeholder', inner: node }, TOP)(scope) ?? null;
    return value === null ? UNKNOWN : literal(value);
  }
  if (node.kind === 'path') return { ...node, path: versionedField(node.path) ?? node.path };
  if (node.kind !== 'arithmetic' && node.kind !== 'list') return closeTest(node, scope, false);
  const closed = mapChildren(node, (child) => closeValue(child, scope, role));
  if (closed.kind !== 'list') return children(closed).includes(UNKNOWN) ? UNKNOWN : closed;
  return { kind: 'list', items: closed.items.filter((item) => item !== UNKNOWN) };
}

/** A null in a list from the scope must not match every record that lacks the field. */
function withoutNulls(closed: Expression, written: Expression): Expression {
  if (written.kind === 'literal' || closed.kind !== 'literal') return closed;
  const { value } = closed;
  return Array.isArray(value) ? literal(value.filter((item) => item !== null)) : closed;
}

function closePattern(node: Expression, scope: Scope): Expression {
  const pattern = compilePattern(node, TOP)(scope) ?? null;
  checkPatternLength(pattern, node);
  return pattern === null ? UNKNOWN : literal(pattern);
}

function closeComparison(node: Node<'compare'>, scope: Scope, negated: boolean): Expression {
  const { operator } = node;
  const left = closeValue(node.left, scope, 'field');
  const right =
    operator === 'like' ? closePattern(node.right, scope) : closeValue(node.right, scope, 'either');
  // Whichever answer keeps the record out, once the NOTs around this test have had their say.
  if (left === UNKNOWN || right === UNKNOWN) return literal(negated);
  if (operator !== 'in') return compare(operator, left, right);
  return compare('in', withoutNulls(left, node.left), withoutNulls(right, node.right));
}

function closeTest(node: Expression, scope: Scope, negated: boolean): Expression {
  if (node.kind === 'not') return not(closeTest(node.inner, scope, !negated));
  if (node.kind === 'and' || node.kind === 'or') {
    return mapChildren(node, (item) => closeTest(item, scope, negated));
  }
  if (node.kind === 'compare') {
    if (readsRecord(node, scope, 'field')) return closeComparison(node, scope, negated);
    return literal(isTruthy(compile(node, TOP)(scope)));
  }
  const closed = closeValue(node, scope, 'field');
  if (closed === UNKNOWN) return literal(negated);
  if (closed.kind !== 'literal' || typeof closed.value === 'boolean') return closed;
  // Taking it as true would drop the filter, and reading it as one would let data be code.
  const message = `${nameOf(node)} is ${typeOf(closed.value)}, where a filter needs a test.`;
  throw new EvaluationFailure('bad_filter', message);
}

/**
 * Resolves a filter's placeholders, `now` and `today`. A missing value is a failure. A test
 * against a value that is null lets no record through, also under `!=` or NOT.
 */
export function bind(filter: Expression, scope: Scope): ClosedFilter | EvaluationFailure {
  const [problem] = checkFilter(filter);
  if (problem) return new EvaluationFailure('bad_filter', problem.message);
  const close = (tree: Expression): ClosedFilter => ({
    tree: closeTest(tree, scope, false),
    now: scope.now,
  });
  return returningFailure(close)(filter);
}

function noNames(): Json | undefined {
  return undefined;
}

/** Tests records in memory, with the answers that the filter's SQL gives. */
export function compileFilter({ tree, now }: ClosedFilter): (record: JsonObject) => boolean {
  const evaluate = compile(tree, TOP);
  return (record: JsonObject): boolean => isTruthy(evaluate({ lookup: noNames, now, record }));
}
