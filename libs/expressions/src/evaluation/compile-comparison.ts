import type { Json } from '@playbus/contracts';
import { references } from '../syntax/references';
import type { Expression, Node } from '../syntax/tree';
import { equal, memberTest, order } from '../values/compare';
import { likeTest, MAX_PATTERN_LENGTH } from '../values/like';
import { EvaluationFailure, nameOf } from './failure';
import type { Closure, Scope } from './scope';

type Value = Json | undefined;
type Test = (value: Value) => boolean;

export function checkPatternLength(pattern: Value, node: Expression): void {
  if (typeof pattern !== 'string' || pattern.length <= MAX_PATTERN_LENGTH) return;
  const limit = `the limit of ${MAX_PATTERN_LENGTH} characters`;
  throw new EvaluationFailure('too_large', `The LIKE pattern ${nameOf(node)} is over ${limit}.`);
}

function patternTest(pattern: Value, node: Expression): Test {
  if (typeof pattern !== 'string') return () => false;
  checkPatternLength(pattern, node);
  const matches = likeTest(pattern);
  return (value) => typeof value === 'string' && matches(value);
}

/** Prepares the right side, `node`, as seldom as it can: a `filter:` asks once for every item. */
function prepared(
  node: Expression,
  left: Closure,
  right: Closure,
  prepare: (value: Value) => Test,
): Closure {
  if (node.kind === 'literal') {
    let test: Test | undefined;
    return (scope, item) => (test ??= prepare(node.value))(left(scope, item));
  }
  if (references(node).some(({ path }) => path[0] === 'item')) {
    return (scope, item) => prepare(right(scope, item))(left(scope, item));
  }
  // Within one pass of a pipe, nothing but `item` changes.
  const tests = new WeakMap<Scope, Test>();
  return (scope, item) => {
    if (item === undefined) return prepare(right(scope))(left(scope));
    const test = tests.get(scope) ?? prepare(right(scope));
    tests.set(scope, test);
    return test(left(scope, item));
  };
}

export function compileComparison(node: Node<'compare'>, left: Closure, right: Closure): Closure {
  switch (node.operator) {
    case '=':
      return (scope, item) => equal(left(scope, item), right(scope, item));
    case '<':
      return (scope, item) => order(left(scope, item), right(scope, item)) < 0;
    case '<=':
      return (scope, item) => order(left(scope, item), right(scope, item)) <= 0;
    case '>':
      return (scope, item) => order(left(scope, item), right(scope, item)) > 0;
    case '>=':
      return (scope, item) => order(left(scope, item), right(scope, item)) >= 0;
    case 'in':
      return prepared(node.right, left, right, memberTest);
    case 'like':
      return prepared(node.right, left, right, (pattern) => patternTest(pattern, node.right));
  }
}
