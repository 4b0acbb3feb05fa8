import { DAY_MS, type Json } from '@playbus/contracts';
import type { Ordering, Path } from '../syntax/tree';
import { derivationOf } from '../values/fields';
import { FIRST_INSTANT, instantOf, LAST_INSTANT } from '../values/instants';
import { numberOf } from '../values/numbers';
import { fieldJson, member } from './field-sql';
import { textIn } from './readings';
import type { SqlTarget } from './target';

/** No zone puts the day that is written more than a day from the instant that it means. */
function dayTest(
  json: () => string,
  isLowerBound: boolean,
  instant: number,
  { bind }: SqlTarget,
): string | undefined {
  const bound = instant + (isLowerBound ? -DAY_MS : 2 * DAY_MS);
  if (!(bound >= FIRST_INSTANT && bound <= LAST_INSTANT)) return undefined;
  const day = bind(new Date(bound).toISOString().slice(0, 10));
  return `${textIn(json())} ${isLowerBound ? '>=' : '<'} ${day}::text`;
}

/**
 * A test on a date's text that follows from `path operator value`, where that is about a date or
 * the time since one. It rules rows out at a fraction of the cost of reading them as dates.
 */
export function roughDateTest(
  path: Path,
  operator: Ordering,
  value: Json,
  now: number,
  target: SqlTarget,
): string | undefined {
  const isAbove = operator.startsWith('>');
  const instant = instantOf(value);
  if (instant !== undefined)
    return dayTest(() => fieldJson(path, now, target), isAbove, instant, target);
  const derivation = path.length === 1 ? derivationOf(path[0]) : undefined;
  if (!derivation || !('since' in derivation)) return undefined;
  // The count is rounded down, so "at most 3 days" reaches back almost 4.
  const units = Number(numberOf(value)) + (isAbove ? 0 : 1);
  const since = (): string => fieldJson([derivation.since], now, target);
  const test = dayTest(since, !isAbove, now - units * derivation.unit, target);
  return test && `(${test} OR ${member(target.columns.properties, path[0], target)} IS NOT NULL)`;
}
