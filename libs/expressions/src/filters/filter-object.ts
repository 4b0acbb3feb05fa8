import { DEFAULT_LIMITS, didYouMean, isJsonObject } from '@playbus/contracts';
import type { Json, JsonObject } from '@playbus/contracts';
import { parseExpression } from '../syntax/parse';
import { ParseProblem, tooDeep } from '../syntax/parse-problem';
import { compare, dottedPath, junction, literal, not } from '../syntax/tree';
import type { Comparison, Expression } from '../syntax/tree';
import { type ParsedValue, templatesIn } from '../templates/value-template';
import { order } from '../values/compare';
import { checkFilter } from './bind';

const OPERATORS = new Map<string, Comparison>([
  ['$eq', '='],
  ['$ne', '='],
  ['$in', 'in'],
  ['$gt', '>'],
  ['$gte', '>='],
  ['$lt', '<'],
  ['$lte', '<='],
]);

type Fault = [message: string, hint?: string];

function isPrimitive(value: Json): boolean {
  return value === null || typeof value !== 'object';
}

function operatorFault(key: string, operator: string): Fault {
  const names = [...OPERATORS.keys()];
  if (!operator.startsWith('$') && !OPERATORS.has(`$${operator}`)) {
    return [`The filter on "${key}" is a nested object.`, `Write the key "${key}.${operator}".`];
  }
  const hint = didYouMean(operator, names) ?? `The operators are ${names.join(', ')}.`;
  return [`There is no filter operator "${operator}".`, hint];
}

function valueFault(key: string, operator: string, value: Json): Fault | undefined {
  if (operator === '$in') {
    if (Array.isArray(value) && value.length > 0 && value.every(isPrimitive)) return undefined;
    return [`$in on "${key}" needs a list of one or more texts, numbers or booleans.`];
  }
  if (!isPrimitive(value)) {
    const hint = Array.isArray(value) ? 'To match any of several, write {"$in": […]}.' : undefined;
    return [`The filter on "${key}" needs one text, number, boolean or null.`, hint];
  }
  if (OPERATORS.get(operator) === '=' || order(value, value) === 0) return undefined;
  return [`${operator} on "${key}" needs a number, a date or text, or it can never match.`];
}

function keyTests(key: string, filter: Json, problems: ParseProblem[]): Expression[] {
  const refuse = ([message, hint]: Fault, at: string[] = [key]): [] => {
    problems.push(new ParseProblem('bad_filter', message, 0, hint, at));
    return [];
  };
  const path = dottedPath(key);
  if (path.length > DEFAULT_LIMITS.nesting) return refuse([tooDeep(0).message]);
  if (path.includes('')) return refuse([`The filter key "${key}" has an empty part.`]);
  if (/^\$(?:and|or|not|nor)$/.test(key) || OPERATORS.has(key)) {
    return refuse([`"${key}" cannot be a filter's key.`, 'Keys are fields, and all must match.']);
  }
  const entries = Object.entries(isJsonObject(filter) ? filter : { $eq: filter });
  if (entries.length === 0) return refuse([`The filter on "${key}" has no operator.`]);
  return entries.flatMap(([operator, value]) => {
    const at = isJsonObject(filter) ? [key, operator] : [key];
    const comparison = OPERATORS.get(operator);
    if (!comparison) return refuse(operatorFault(key, operator), at);
    const template = typeof value === 'string' ? templatesIn(value, at, problems) : undefined;
    const fault = template?.kind !== 'placeholder' && valueFault(key, operator, value);
    if (fault) return refuse(fault, at);
    const right = template ?? templatesIn(value, at, problems);
    const test = compare(comparison, { kind: 'path', path, offset: 0 }, right);
    return [operator === '$ne' ? not(test) : test];
  });
}

/** Reads `{ stage: 'won', 'address.zip': { $in: […] } }`. Values may be placeholders. */
export function parseFilterObject(filter: JsonObject): ParsedValue {
  const problems: ParseProblem[] = [];
  const tests = Object.entries(filter).flatMap(([key, value]) => keyTests(key, value, problems));
  return { tree: problems.length > 0 ? literal(false) : junction('and', tests), problems };
}

/** A query's filter, as text or as an object, checked for what a query cannot do. */
export function parseFilter(filter: string | JsonObject): ParsedValue {
  if (typeof filter !== 'string') {
    const { tree, problems } = parseFilterObject(filter);
    return { tree, problems: [...problems, ...checkFilter(tree)] };
  }
  const tree = parseExpression(filter);
  if (tree instanceof ParseProblem) return { tree: literal(false), problems: [tree] };
  return { tree, problems: checkFilter(tree) };
}
