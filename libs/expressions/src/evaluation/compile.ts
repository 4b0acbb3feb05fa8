import { type Json, textOf } from '@playbus/contracts';
import { bindsItem, type Role, roleWithin } from '../syntax/references';
import { type Expression, type Node, partsOf } from '../syntax/tree';
import { type Destination, escapers, looksLikeJson } from '../templates/destinations';
import { operate } from '../values/arithmetic';
import { isTruthy } from '../values/compare';
import { escapeLike } from '../values/like';
import { numberOf, tidy } from '../values/numbers';
import { compileChanged, compilePath } from './compile-path';
import { compileComparison } from './compile-comparison';
import {
  EvaluationFailure,
  mapWithinLength,
  missing,
  nameOf,
  returningFailure,
  typeOf,
} from './failure';
import { Needs, PIPES } from './pipes';
import type { Closure, Scope } from './scope';

export type Evaluator<Result> = (scope: Scope) => Result | EvaluationFailure;

type Certain<Result = Json> = (scope: Scope, item?: Json) => Result;

interface Context {
  role: Role;
  hasItem: boolean;
}

export const TOP: Context = { role: 'field', hasItem: false };

function within(parent: Expression, child: Expression, context: Context): Context {
  return { ...context, role: roleWithin(parent, child, context.role) };
}

/** Finds out why a node had no value. Only a failure pays for this. */
function explain(node: Expression, context: Context, scope: Scope, item?: Json): EvaluationFailure {
  if (node.kind === 'pipe') {
    const source = node.name === 'default' ? node.args[0] : node.input;
    return explain(source ?? node.input, context, scope, item);
  }
  const valueOf = (side: Expression): Json | undefined => compile(side, context)(scope, item);
  if (node.kind !== 'arithmetic') return missing(node, valueOf(node) === null ? 'null' : 'missing');
  const sides = [node.left, node.right];
  const absent = sides.find((side) => (valueOf(side) ?? null) === null);
  if (absent) return explain(absent, context, scope, item);
  const [left, right] = sides.map((side) => `${nameOf(side)} (${typeOf(valueOf(side))})`);
  const reason =
    numberOf(valueOf(node.right)) === 0 && '/%'.includes(node.operator)
      ? 'it divides by zero'
      : 'it needs numbers, or a date and a duration, within range';
  const message = `${left} ${node.operator} ${right} has no result: ${reason}.`;
  return new EvaluationFailure('wrong_type', message);
}

function required(node: Expression, context: Context): Certain {
  const evaluate = compile(node, context);
  return (scope, item) => {
    const value = evaluate(scope, item);
    if (value === undefined) throw explain(node, context, scope, item);
    return value;
  };
}

/** Renders a template's parts, each value escaped for its place. */
export function compileParts(
  template: Expression,
  destination: Destination,
  context: Context,
): Certain<string[]> {
  const escapes = escapers(template, destination);
  const parts = partsOf(template).map((part, index): Certain<string> => {
    if (part.kind === 'literal') {
      const words = textOf(part.value);
      return () => words;
    }
    const evaluate = required(part, context);
    const escape = escapes[index] as (value: Json) => string;
    return (scope, item) => escape(evaluate(scope, item));
  });
  return (scope, item) => mapWithinLength(parts, (part) => part(scope, item));
}

function compileJoined(node: Expression, destination: Destination, context: Context): Closure {
  const render = compileParts(node, destination, context);
  return (scope, item) => render(scope, item).join('');
}

/** In `LIKE '%{{ word }}%'` the signs are the author's, and the word matches only itself. */
export function compilePattern(node: Expression, context: Context): Closure {
  if (node.kind !== 'text') return compile(node, context);
  const render = compileParts(node, 'text', context);
  return (scope, item) =>
    render(scope, item)
      .map((text, index) => (node.parts[index]?.kind === 'literal' ? text : escapeLike(text)))
      .join('');
}

function pipeFunction(
  { name, args }: Node<'pipe'>,
  context: Context,
): (input: Json, scope: Scope, item?: Json) => Json | Needs {
  if (!bindsItem(name)) {
    const apply = PIPES.get(name)?.apply;
    if (!apply) throw new Error(`The parser let the unknown pipe "${name}" through.`);
    const values = args.map((argument) => required(argument, context));
    return (input, scope, item) =>
      apply(
        input,
        values.map((value) => value(scope, item)),
      );
  }
  const body = args[0] as Expression;
  const perItem = { ...context, hasItem: true };
  const isJson = body.kind === 'text' && looksLikeJson(body);
  const each = isJson
    ? compileJoined(body, 'json', perItem)
    : (name === 'map' ? required : compile)(body, perItem);
  return (input, scope) => {
    if (!Array.isArray(input)) return new Needs('a list');
    // A scope of its own marks this pass, for comparisons that prepare their right side once.
    const { now, record, old } = scope;
    const pass: Scope = { lookup: (root) => scope.lookup(root), now, record, old };
    if (name === 'map') return mapWithinLength(input, (item) => each(pass, item) as Json);
    return input.filter((item) => isTruthy(each(pass, item)));
  };
}

function compilePipe(node: Node<'pipe'>, context: Context): Closure {
  const input = compile(node.input, context);
  if (node.name === 'default') {
    const fallback = compile(node.args[0] as Expression, context);
    return (scope, item) => {
      const value = input(scope, item) ?? '';
      return value === '' ? fallback(scope, item) : value;
    };
  }
  const apply = pipeFunction(node, context);
  return (scope, item) => {
    const value = input(scope, item);
    if (value === undefined || (value === null && node.name !== 'json')) return undefined;
    const result = apply(value, scope, item);
    if (!(result instanceof Needs)) return result;
    const got = `${nameOf(node.input)} gave it ${typeOf(value)}`;
    const message = `The pipe "${node.name}" needs ${result.what}; ${got}.`;
    throw new EvaluationFailure('wrong_type', message);
  };
}

function compileCompare(node: Node<'compare'>, context: Context): Closure {
  const { operator, left, right } = node;
  // `{{ x }} IS NULL` asks whether x is there, so its absence is an answer and no failure.
  const asksForNull = operator === '=' && right.kind === 'literal' && right.value === null;
  const subject =
    asksForNull && left.kind === 'placeholder'
      ? compile(left.inner, { ...context, role: 'value' })
      : compile(left, context);
  const compileRight = operator === 'like' ? compilePattern : compile;
  return compileComparison(node, subject, compileRight(right, within(node, right, context)));
}

function compileJunction(node: Node<'and' | 'or'>, context: Context): Closure {
  const tests = node.items.map((test) => compile(test, context));
  const decisive = node.kind === 'or';
  return (scope, item) => {
    for (const test of tests) if (isTruthy(test(scope, item)) === decisive) return decisive;
    return !decisive;
  };
}

export function compile(node: Expression, context: Context): Closure {
  switch (node.kind) {
    case 'literal':
      return () => node.value;
    case 'duration': {
      const days = tidy(node.days);
      return () => days;
    }
    case 'now':
      return (scope) => new Date(scope.now).toISOString();
    case 'today':
      return (scope) => new Date(scope.now).toISOString().slice(0, 10);
    case 'path':
      return compilePath(node.path, context.role, context.hasItem);
    case 'changed':
      return compileChanged(node.path);
    case 'placeholder':
      return required(node.inner, within(node, node.inner, context));
    case 'text':
      return compileJoined(node, 'text', context);
    case 'list': {
      const items = node.items.map((child) => compile(child, context));
      return (scope, item) =>
        items.map((child) => child(scope, item)).filter((value) => value !== undefined);
    }
    case 'object': {
      const items = node.items.map((child) => required(child, context));
      // `fromEntries` defines its keys, so one called `__proto__` stays ordinary data.
      return (scope, item) =>
        Object.fromEntries(items.map((child, index) => [node.keys[index], child(scope, item)]));
    }
    case 'not': {
      const inner = compile(node.inner, context);
      return (scope, item) => !isTruthy(inner(scope, item));
    }
    case 'and':
    case 'or':
      return compileJunction(node, context);
    case 'compare':
      return compileCompare(node, context);
    case 'arithmetic': {
      const left = compile(node.left, context);
      const right = compile(node.right, context);
      return (scope, item) => operate(node.operator, left(scope, item), right(scope, item));
    }
    case 'pipe':
      return compilePipe(node, context);
  }
}

/**
 * The value of an expression, a template or a whole templated JSON value. A lone placeholder
 * keeps its type; a missing value is a failure. The result may share parts with the scope and
 * the tree, so do not change it.
 */
export function compileValue(tree: Expression): Evaluator<Json> {
  return returningFailure<Scope, Json>(required(tree, TOP));
}

/** Whether a condition holds. A bare path may be missing; a placeholder may not. */
export function compileCondition(tree: Expression): Evaluator<boolean> {
  const evaluate = compile(tree, TOP);
  return returningFailure((scope: Scope) => isTruthy(evaluate(scope)));
}
