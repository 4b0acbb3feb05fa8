import { type Json, stringifyJson } from '@playbus/contracts';
import { kindKey } from '../kind-key';
import type { Path } from '../syntax/tree';
import { ALIASES, derivationOf } from '../values/fields';
import { columnAt, columnJson, member, TEXT_COLUMNS } from './field-sql';
import type { SqlTarget } from './target';

// PostgreSQL rechecks each row that GIN finds against every probe, which is quadratic. A longer
// list is matched by hash instead, in one pass over the rows.
const MAX_PROBED_VALUES = 1000;

function isScalar(value: Json): boolean {
  return typeof value !== 'object';
}

function among(column: string, texts: string[], { bind }: SqlTarget): string {
  return `${column} = ANY(${bind(texts)}::text[])`;
}

function containment(keys: string[], values: Json[], { columns, bind }: SqlTarget): string {
  const probes = values.map((value) =>
    keys.reduceRight((inner, key) => `{${stringifyJson(key)}:${inner}}`, stringifyJson(value)),
  );
  return `${columns.properties} @> ANY(${bind(probes)}::jsonb[])`;
}

function kindAmong(texts: string[], target: SqlTarget): string {
  const { kind, profileSlug, properties } = target.columns;
  const narrowed = kind ? `${among(kind, texts.map(kindKey), target)} AND ` : '';
  const isNoProperty = `${member(properties, 'type', target)} IS NULL`;
  return `${narrowed}${among(profileSlug, texts, target)} AND ${isNoProperty}`;
}

/** The keys under `properties` that a path reads, if it can read nothing else. */
export function propertyKeys(path: Path, target: SqlTarget): string[] | undefined {
  const [name, ...rest] = path;
  const isPlain = rest.every((segment) => typeof segment === 'string' && segment !== 'length');
  if (!isPlain) return undefined;
  if (name === 'properties') return rest.length > 0 ? (rest as string[]) : undefined;
  return columnJson(name, target) || derivationOf(name) ? undefined : (path as string[]);
}

/** `path = value` or `path IN values` in a form that an index serves, where there is one. */
export function indexedSql(
  path: Path,
  operator: '=' | 'in',
  values: Json[],
  target: SqlTarget,
): string | undefined {
  const texts = values.filter((value) => typeof value === 'string');
  const column = columnAt(path, TEXT_COLUMNS, target);
  if (column) return among(column, texts, target);
  if (values.length > MAX_PROBED_VALUES || !values.every(isScalar)) return undefined;
  const probed = operator === 'in' ? values.flatMap((value) => [value, [value]]) : values;
  if (path.length === 1 && ALIASES.get(path[0]) === 'profileSlug') {
    return `${containment([path[0]], probed, target)} OR (${kindAmong(texts, target)})`;
  }
  const keys = propertyKeys(path, target);
  return keys && containment(keys, probed, target);
}
