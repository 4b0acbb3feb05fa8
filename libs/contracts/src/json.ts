/** Data as Playbus holds it. An integer beyond 2^53 is a `bigint`, so it keeps its digits. */
export type Json = null | boolean | number | bigint | string | Json[] | JsonObject;

export interface JsonObject {
  [key: string]: Json;
}

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Users' keys may be `__proto__` or `constructor`, so what an object inherits does not count. */
export function ownValue<Value>(
  object: Readonly<Record<string, Value>>,
  key: string,
): Value | undefined {
  return Object.hasOwn(object, key) ? object[key] : undefined;
}

// Big integers cross the native parser and printer as strings that start with U+0000, which no
// stored string contains. That keeps every payload on the native parser, also one that has them.
const MARK = '\0';
const MAY_BE_UNSTORABLE = /\\u(?:0000|d[89a-f])/i;
const ESCAPE = /\\(?:ud[89ab]..\\ud[c-f]..|(u0000|ud[89a-f]..)|.)/gi;
// The lookahead keeps ids such as "run:3e456789-…" off the slow path.
const MAY_HOLD_BIG_NUMBER = /(?:^|[\s:,[])-?(?:\d{16}|\d+(?:\.\d+)?[eE]\+?\d{3,}(?![\w-]))/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?/g;
const MARKED_INTEGER = /"\\u0000(-?\d+)"/g;
const MAX_DIGITS = 1000;

/** PostgreSQL can hold neither U+0000 nor a lone surrogate, so both become U+FFFD. */
export function storableText(text: string): string {
  return text.toWellFormed().replaceAll(MARK, '\uFFFD');
}

function storableJson(text: string): string {
  if (!MAY_BE_UNSTORABLE.test(text)) return text;
  return text.replace(ESCAPE, (escape: string, bad?: string) => (bad ? '\uFFFD' : escape));
}

function markBigInteger(token: string): string {
  if (token.startsWith('"')) return token;
  const value = Number(token);
  const isInteger = !/[.eE]/.test(token);
  if (isInteger ? token.length > MAX_DIGITS : !Number.isFinite(value)) {
    throw new SyntaxError(`The number ${token.slice(0, 20)}… is too large`);
  }
  return isInteger && !Number.isSafeInteger(value) ? `"\\u0000${token}"` : token;
}

function reviveBigInteger(_key: string, value: unknown): unknown {
  return typeof value === 'string' && value.startsWith(MARK) ? BigInt(value.slice(1)) : value;
}

/** `JSON.parse` that keeps big integers and yields only storable text. Throws on broken JSON. */
export function parseJson(source: string): Json {
  const text = storableJson(source);
  // Parsing first means that the patterns below only ever see well-formed JSON.
  const value = JSON.parse(text) as Json;
  if (!MAY_HOLD_BIG_NUMBER.test(text)) return value;
  const marked = text.replace(STRING_OR_NUMBER, markBigInteger);
  return marked.length === text.length ? value : (JSON.parse(marked, reviveBigInteger) as Json);
}

function markBigInt(_key: string, value: unknown): unknown {
  if (typeof value === 'bigint') return `${MARK}${value}`;
  return typeof value === 'string' ? storableText(value) : value;
}

/** `JSON.stringify` that prints big integers as numbers and yields only storable text. */
export function stringifyJson(value: unknown, indent?: number): string {
  try {
    return storableJson(JSON.stringify(value ?? null, undefined, indent));
  } catch (error) {
    if (error instanceof RangeError) throw error;
    const marked = JSON.stringify(value, markBigInt, indent);
    return storableJson(marked.replace(STRING_OR_NUMBER, unmarkBigInteger));
  }
}

function unmarkBigInteger(token: string): string {
  return token.startsWith('"\\u0000') ? token.replace(MARKED_INTEGER, '$1') : token;
}

/** Whether lists and objects nest more than `levels` deep. Looks no further than that. */
export function nestsDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (levels === 0) return true;
  return Object.values(value).some((child) => nestsDeeperThan(child, levels - 1));
}

/** Structural equality; the order of keys does not count. */
export function sameJson(left: Json | undefined, right: Json | undefined): boolean {
  if (left === right) return true;
  if (Array.isArray(left)) {
    return (
      Array.isArray(right) &&
      left.length === right.length &&
      left.every((item, index) => sameJson(item, right[index]))
    );
  }
  if (!isJsonObject(left) || !isJsonObject(right)) return false;
  const keys = Object.keys(left);
  return (
    keys.length === Object.keys(right).length &&
    keys.every((key) => Object.hasOwn(right, key) && sameJson(left[key], right[key]))
  );
}
