import { isJsonObject, type Json, stringifyJson } from '@playbus/contracts';
import { instantOf } from './instants';
import { numberOf } from './numbers';

type Value = Json | undefined;

function isNumber(value: Value): value is number | bigint {
  return typeof value === 'number' || typeof value === 'bigint';
}

/** Text that two values share exactly when they are equal. */
export function equalityKey(value: Value): string {
  if (isNumber(value)) return String(numberOf(value));
  if (Array.isArray(value)) return `[${value.map(equalityKey).join()}]`;
  if (!isJsonObject(value)) return stringifyJson(value);
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${equalityKey(key)}:${equalityKey(value[key])}`).join()}}`;
}

/** Strict: 5 is not "5". A missing value equals null, and nothing else. */
export function equal(left: Value, right: Value): boolean {
  if ((left ?? null) === (right ?? null)) return true;
  if (isNumber(left)) return isNumber(right) && numberOf(left) === numberOf(right);
  if (!left || !right || typeof left !== 'object' || typeof right !== 'object') return false;
  return equalityKey(left) === equalityKey(right);
}

/** By code point, as PostgreSQL's "C" collation does. `<` would put emoji before U+FFFD. */
function orderText(left: string, right: string): number {
  let index = 0;
  while (index < left.length && left[index] === right[index]) index += 1;
  return (left.codePointAt(index) ?? -1) - (right.codePointAt(index) ?? -1);
}

/** Whether a value orders as text: it is neither empty, a number nor a date. */
export function isPlainText(value: Value): value is string {
  if (typeof value !== 'string' || value === '') return false;
  return numberOf(value) === undefined && instantOf(value) === undefined;
}

/** Below, at or above 0 for two numbers, two dates or two texts. NaN for any other pair. */
export function order(left: Value, right: Value): number {
  const a = numberOf(left);
  if (a !== undefined) {
    const b = numberOf(right);
    return b === undefined ? NaN : a < b ? -1 : a > b ? 1 : 0;
  }
  const instant = instantOf(left);
  if (instant !== undefined) return instant - (instantOf(right) ?? NaN);
  return isPlainText(left) && isPlainText(right) ? orderText(left, right) : NaN;
}

/** False for missing, null, false, 0, "" and []. */
export function isTruthy(value: Value): boolean {
  return Array.isArray(value) ? value.length > 0 : Boolean(value);
}

/** Tests whether a value, or any item of it, is among `members`. One value is a list of one. */
export function memberTest(members: Value): (value: Value) => boolean {
  const texts = new Set<string>();
  const others = new Set<string>();
  for (const member of Array.isArray(members) ? members : [members]) {
    if (typeof member === 'string') texts.add(member);
    else others.add(equalityKey(member));
  }
  const has = (value: Value): boolean =>
    typeof value === 'string' ? texts.has(value) : others.has(equalityKey(value));
  return (value: Value): boolean => (Array.isArray(value) ? value.some(has) : has(value));
}
