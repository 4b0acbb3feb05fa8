import { type Json, stringifyJson } from '@playbus/contracts';
import type { ClosedFilter } from '../filters/bind';
import type { Expression, Node, Ordering } from '../syntax/tree';
import { isTruthy } from '../values/compare';
import { FIRST_INSTANT, instantOf, LAST_INSTANT } from '../values/instants';
import { completePattern } from '../values/like';
import { arithmeticSql } from './arithmetic-sql';
import { columnAt, fieldJson, TIME_COLUMNS } from './field-sql';
import { indexedSql } from './indexed-sql';
import { READINGS, textIn } from './readings';
import { roughDateTest } from './rough-dates';
import { naming, reusing, type SqlTarget } from './target';

interface Query extends SqlTarget {
  now: number;
}

const MIRRORED = { '<': '>', '<=': '>=', '>': '<', '>=': '<=' } as const;

/** As `jsonb`, which is NULL where memory has no value. */
function valueSql(node: Expression, query: Query): string {
  switch (node.kind) {
    case 'literal':
      return `${query.bind(stringifyJson(node.value))}::jsonb`;
    case 'path':
      return fieldJson(node.path, query.now, query);
    case 'arithmetic':
      return arithmeticSql(node.operator, valueSql(node.left, query), valueSql(node.right, query));
    case 'list': {
      const items = node.items.map((item) => valueSql(item, query));
      return `to_jsonb(array_remove(ARRAY[${items.join(', ')}]::jsonb[], NULL))`;
    }
    case 'not':
    case 'and':
    case 'or':
    case 'compare':
      return `to_jsonb((${testSql(node, query)}) IS TRUE)`;
    default:
      throw new Error(`A closed filter cannot hold a node of the kind "${node.kind}".`);
  }
}

function againstConstant(node: Expression, operator: Ordering, value: Json, query: Query): string {
  const column = node.kind === 'path' && columnAt(node.path, TIME_COLUMNS, query);
  const instant = instantOf(value) ?? NaN;
  if (column && instant >= FIRST_INSTANT && instant <= LAST_INSTANT) {
    return `${column} ${operator} ${query.bind(new Date(instant).toISOString())}::timestamptz`;
  }
  for (const { ofConstant, ofJson } of READINGS) {
    const constant = ofConstant(value, query);
    if (!constant) continue;
    const test = `${ofJson(valueSql(node, query))} ${operator} ${constant}`;
    const rough =
      node.kind === 'path' && roughDateTest(node.path, operator, value, query.now, query);
    return rough ? `${rough} AND ${test}` : test;
  }
  return 'FALSE';
}

function orderingSql(operator: Ordering, { left, right }: Node<'compare'>, query: Query): string {
  if (right.kind === 'literal') return againstConstant(left, operator, right.value, query);
  if (left.kind === 'literal') return againstConstant(right, MIRRORED[operator], left.value, query);
  const tests = READINGS.map(({ ofJson }) => `${ofJson('l')} ${operator} ${ofJson('r')}`);
  return naming(
    { l: valueSql(left, query), r: valueSql(right, query) },
    `COALESCE(${tests.join(', ')})`,
  );
}

function itemsOf(json: string): string {
  return `jsonb_array_elements(
    CASE WHEN jsonb_typeof(${json}) = 'array' THEN ${json} ELSE jsonb_build_array(${json}) END)`;
}

function amongConstants(node: Expression, values: Json[], query: Query): string {
  const members = `ANY(${query.bind(values.map((value) => stringifyJson(value)))}::jsonb[])`;
  return reusing(
    valueSql(node, query),
    (value) => `CASE WHEN jsonb_typeof(${value}) = 'array'
      THEN EXISTS (SELECT FROM jsonb_array_elements(${value}) AS one WHERE one = ${members})
      ELSE COALESCE(${value}, 'null') = ${members} END`,
  );
}

function matchSql(operator: '=' | 'in', node: Node<'compare'>, query: Query): string {
  // Both operators are symmetric, so a constant can always go on the right.
  const [left, right] =
    node.left.kind === 'literal' ? [node.right, node.left] : [node.left, node.right];
  if (right.kind === 'literal') {
    const values = operator === 'in' && Array.isArray(right.value) ? right.value : [right.value];
    const indexed = left.kind === 'path' && indexedSql(left.path, operator, values, query);
    if (indexed) return indexed;
    if (operator === 'in') return amongConstants(left, values, query);
  }
  const [l, r] = [valueSql(left, query), valueSql(right, query)];
  if (operator === '=') return `COALESCE(${l}, 'null') = COALESCE(${r}, 'null')`;
  return naming({ l, r }, `EXISTS (SELECT ${itemsOf('l')} INTERSECT SELECT ${itemsOf('r')})`);
}

function likeSql({ left, right }: Node<'compare'>, query: Query): string {
  if (right.kind !== 'literal' || typeof right.value !== 'string') return 'FALSE';
  const pattern = `${query.bind(completePattern(right.value))}::text`;
  return reusing(
    valueSql(left, query),
    (value) => `jsonb_typeof(${value}) = 'string' AND ${textIn(value)} LIKE ${pattern}`,
  );
}

/** NULL stands for false here, so that nothing need wrap a test and hide it from an index. */
function testSql(node: Expression, query: Query): string {
  switch (node.kind) {
    case 'literal':
      return isTruthy(node.value) ? 'TRUE' : 'FALSE';
    case 'not':
      return `(${testSql(node.inner, query)}) IS NOT TRUE`;
    case 'and':
    case 'or': {
      const tests = node.items.map((item) => `(${testSql(item, query)})`);
      return tests.join(` ${node.kind.toUpperCase()} `) || (node.kind === 'and' ? 'TRUE' : 'FALSE');
    }
    case 'compare': {
      const { operator } = node;
      if (operator === '=' || operator === 'in') return matchSql(operator, node, query);
      return operator === 'like' ? likeSql(node, query) : orderingSql(operator, node, query);
    }
    default:
      return `${valueSql(node, query)} <> ALL(ARRAY['null', 'false', '0', '""', '[]']::jsonb[])`;
  }
}

/**
 * A condition for WHERE that passes the entities that `compileFilter` passes. It may be NULL for
 * the others, so negate it with IS NOT TRUE. Every name and value is a parameter.
 */
export function filterSql({ tree, now }: ClosedFilter, target: SqlTarget): string {
  return `(${testSql(tree, { ...target, now })})`;
}
