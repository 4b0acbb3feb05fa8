import { DAY_MS, HOUR_MS, MINUTE_MS } from '@playbus/contracts';
import { instantOf } from '@playbus/expressions';
import { z } from 'zod';
import type { Field } from './field';
import { typed } from './values';

const LONGEST = 3650 * DAY_MS;

const UNITS: [names: RegExp, milliseconds: number][] = [
  [/^(?:ms|milliseconds?)$/, 1],
  [/^(?:s|secs?|seconds?)$/, 1000],
  [/^(?:m|mins?|minutes?)$/, MINUTE_MS],
  [/^(?:h|hrs?|hours?)$/, HOUR_MS],
  [/^(?:d|days?)$/, DAY_MS],
  [/^(?:w|weeks?)$/, 7 * DAY_MS],
];

const PART = /(\d{1,12}(?:\.\d{1,9})?)[ _]?([a-z]+) */gy;

/** Reads `30s`, `1h30m`, `2 days` or `7_days`. NaN for anything else, and beyond ten years. */
export function millisecondsOf(duration: string): number {
  // `1M` could be a minute or a month.
  const text = /\dM\b/.test(duration) ? '' : duration.trim().toLowerCase();
  let total = 0;
  let read = 0;
  for (const [part, amount, unit = ''] of text.matchAll(PART)) {
    total += Number(amount) * (UNITS.find(([names]) => names.test(unit))?.[1] ?? NaN);
    read += part.length;
  }
  return read > 0 && read === text.length && total <= LONGEST ? Math.round(total) : NaN;
}

export const durationSchema = z.string().refine((text) => !Number.isNaN(millisecondsOf(text)));
export const A_DURATION = 'a duration such as 30s, 5m, 2h, 1d or 1w, of up to ten years';

export function duration(description: string): Field<string> {
  return typed(durationSchema, A_DURATION, description);
}

export function instant(description: string): Field<string> {
  const schema = z.string().refine((text) => instantOf(text) !== undefined);
  return typed(schema, 'a date or a time in ISO 8601, such as 2027-03-01T09:00:00Z', description);
}

export function moment(description: string): Field<string> {
  const schema = z.union([
    durationSchema,
    z.string().refine((text) => instantOf(text) !== undefined),
  ]);
  return typed(schema, 'a time in ISO 8601, or a duration', description);
}

/** The instant that a `moment` names. */
export function timeAgo(since: string, now: number): string {
  return isoTime(instantOf(since) ?? now - millisecondsOf(since));
}

export function isoTime(milliseconds: number): string {
  return new Date(milliseconds).toISOString();
}
