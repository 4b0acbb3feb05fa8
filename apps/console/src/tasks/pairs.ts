// Between an object's properties and the rows in which they are edited.
import {
  type Json,
  type JsonObject,
  ownValue,
  parseJsonOr,
  sameJson,
  stringifyJson,
} from '@playbus/contracts';

export const PAIR_TYPES = ['text', 'number', 'boolean', 'json'] as const;

export interface Pair {
  name: string;
  type: (typeof PAIR_TYPES)[number];
  text: string;
  /** It was only offered, and is left out unless it is filled in. */
  isOffered?: boolean;
}

function toPair(name: string, value: Json): Pair {
  if (typeof value === 'string') return { name, type: 'text', text: value };
  const isNumber = typeof value === 'number' || typeof value === 'bigint';
  const type = isNumber ? 'number' : typeof value === 'boolean' ? 'boolean' : 'json';
  return { name, type, text: stringifyJson(value) };
}

export function toPairs(properties: JsonObject): Pair[] {
  return Object.entries(properties)
    .map(([name, value]) => toPair(name, value))
    .sort((one, other) => one.name.localeCompare(other.name));
}

export function offeredPair(name: string, example: Json): Pair {
  return { ...toPair(name, example), text: '', isOffered: true };
}

const EXPECTED = {
  number: 'a number, such as 12.5',
  boolean: 'true or false',
  json: 'JSON, such as ["a", "b"]',
};

export function readPair({ name, type, text }: Pair): Json {
  if (type === 'text') return text;
  const refusal = new Error(`${name} must be ${EXPECTED[type]}.`);
  const value = parseJsonOr(text, undefined);
  if (value === undefined) throw refusal;
  const fits = type === 'json' || toPair(name, value).type === type;
  if (!fits || value === Infinity || value === -Infinity) throw refusal;
  return value;
}

/** Throws what is wrong with a row, in words for the form. */
export function fromPairs(pairs: Pair[]): JsonObject {
  const values = new Map<string, Json>();
  for (const pair of pairs) {
    if (pair.text === '' && pair.isOffered) continue;
    if (pair.name === '' && pair.isOffered) throw new Error(`"${pair.text}" needs a name.`);
    if (values.has(pair.name)) throw new Error(`${pair.name} is there twice.`);
    values.set(pair.name, readPair(pair));
  }
  return Object.fromEntries(values);
}

/** Only what was edited, so that someone else's change to another property stays. */
export function changesBetween(
  before: JsonObject,
  after: JsonObject,
): { changed: JsonObject; removed: string[] } {
  return {
    changed: Object.fromEntries(
      Object.entries(after).filter(
        ([name, value]) => !Object.hasOwn(before, name) || !sameJson(ownValue(before, name), value),
      ),
    ),
    removed: Object.keys(before).filter((name) => !Object.hasOwn(after, name)),
  };
}
