import { dottedPath } from '../syntax/tree';
import { columnAt, fieldJson, TIME_COLUMNS } from './field-sql';
import { READINGS } from './readings';
import type { SqlTarget } from './target';

/**
 * The keys for ORDER BY on a field, which may be dotted or derived. In either direction numbers
 * come first, then dates, text and booleans, and last the entities with none of these.
 */
export function orderSql(
  field: string,
  direction: 'asc' | 'desc',
  now: number,
  target: SqlTarget,
): string[] {
  const path = dottedPath(field);
  const sense = direction === 'desc' ? 'DESC' : 'ASC';
  const time = columnAt(path, TIME_COLUMNS, target);
  if (time) return [`${time} ${sense}`];
  const json = fieldJson(path, now, target);
  const flag = `CASE ${json} WHEN 'false' THEN 0 WHEN 'true' THEN 1 END`;
  const keys = [...READINGS.map(({ ofJson }) => ofJson(json)), flag];
  return keys.map((key) => `${key} ${sense} NULLS LAST`);
}
