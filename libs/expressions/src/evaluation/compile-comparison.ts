import type { Json } from '@playbus/contracts';
import type { Expression, Node } from '../syntax/tree';
import { equal, memberTest, order } from '../values/compare';
import { likeTest, MAX_PATTERN_LENGTH } from '../values/like';
import { EvaluationFailure, nameOf } from './failure';
import type { Closure } from './scope';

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

/** Prepares the right side again only when it changes: a `filter:` asks once for every item. */
function prepared(left: Closure, right: Closure, prepare: (value: Value) => Test): Closure {
  const forLists = new WeakMap<Json[], Test>();
  let last: { value: Value; test: Test } | undefined;
  return (scope, item) => {
    const value = right(scope, item);
    if (Array.isArray(value)) {
      const test = forLists.get(value) ?? prepare(value);
      forLists.set(value, test);
      return test(left(scope, item));
    }
    if (!last || last.value !== value) last = { value, test: prepare(value) };
    return last.test(left(scope, item));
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
      return prepared(left, right, memberTest);
    case 'like':
      return prepared(left, right, (pattern) => patternTest(pattern, node.right));
  }
}
