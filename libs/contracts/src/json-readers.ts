import { type Json, type JsonObject, ownValue, parseJson, stringifyJson } from './json';

/** Text as it stands, and any other value as JSON. */
export function textOf(value: unknown): string {
  return typeof value === 'string' ? value : stringifyJson(value);
}

/** The value that a text spells, or `otherwise` if it is not JSON. */
export function parseJsonOr<Otherwise>(text: string, otherwise: Otherwise): Json | Otherwise {
  try {
    return parseJson(text);
  } catch {
    return otherwise;
  }
}

/** `ownValue` of any value. A list has its indexes and `length`; text and the rest have nothing. */
export function memberOf(value: unknown, key: string): Json | undefined {
  return typeof value === 'object' && value !== null
    ? ownValue(value as JsonObject, key)
    : undefined;
}
