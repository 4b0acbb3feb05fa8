import {
  DAY_MS,
  HOUR_MS,
  isJsonObject,
  type Json,
  type JsonObject,
  MINUTE_MS,
  parseJson,
} from '@playbus/contracts';
import { InvalidArgumentError } from 'commander';

export function wholeNumber(given: string): number {
  if (/^[1-9]\d{0,8}$/.test(given)) return Number(given);
  throw new InvalidArgumentError('It must be a whole number above 0.');
}

export function jsonObject(given: string): JsonObject {
  let value: Json;
  try {
    value = parseJson(given);
  } catch (error) {
    throw new InvalidArgumentError(`It is not JSON: ${(error as Error).message}.`);
  }
  if (isJsonObject(value)) return value;
  throw new InvalidArgumentError('It must be a JSON object, such as {"total": 40}.');
}

/** For an option that is given once for each `name=value`. The value stays text. */
export function namedValues(given: string, earlier: JsonObject = {}): JsonObject {
  const split = given.indexOf('=');
  if (split < 1) throw new InvalidArgumentError('It must be written as name=value.');
  const name = given.slice(0, split);
  if (Object.hasOwn(earlier, name)) throw new InvalidArgumentError(`${name} is given twice.`);
  return { ...earlier, [name]: given.slice(split + 1) };
}

/** For an option that may be given again, or with commas. */
export function list(given: string, earlier: string[] = []): string[] {
  return [...earlier, ...given.split(/[\s,]+/).filter(Boolean)];
}

const MILLISECONDS: Record<string, number> = { s: 1000, m: MINUTE_MS, h: HOUR_MS, d: DAY_MS };

function milliseconds(given: string): number | undefined {
  const [, amount, unit = ''] = /^(\d{1,5})([smhd])$/.exec(given) ?? [];
  const size = MILLISECONDS[unit];
  return size && Number(amount) * size;
}

/** Reads `90m` as that long ago. Anything else is for the server to read. */
export function time(given: string): string {
  const daysAgo = ['today', 'yesterday'].indexOf(given.toLowerCase());
  if (daysAgo >= 0) return new Date(Date.now() - daysAgo * 86_400_000).toISOString().slice(0, 10);
  const span = milliseconds(given);
  return span === undefined ? given : new Date(Date.now() - span).toISOString();
}

export function durationSeconds(given: string): number {
  const span = given === '0' ? 0 : milliseconds(given);
  if (span !== undefined) return span / 1000;
  throw new InvalidArgumentError('It must be a duration, such as 0, 90m, 12h or 7d.');
}
