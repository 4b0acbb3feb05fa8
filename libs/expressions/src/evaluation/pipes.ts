import { isJsonObject, type Json, storableText, stringifyJson, textOf } from '@playbus/contracts';
import { DateTime } from 'luxon';
import { equalityKey } from '../values/compare';
import { instantOf } from '../values/instants';
import { calculate, type Numeric, numberOf } from '../values/numbers';
import { checkLength, mapWithinLength } from './failure';

/** What a pipe needed and did not get, such as "a list". */
export class Needs {
  constructor(readonly what: string) {}
}

type Apply = (input: Json, args: Json[]) => Json | Needs;

interface Pipe {
  /** The least and the most. */
  arguments: [number, number];
  /** Absent for the pipes that decide when their argument is evaluated. */
  apply?: Apply;
}

function onText(change: (text: string) => Json): Pipe {
  const apply: Apply = (input) =>
    typeof input === 'object' ? new Needs('text') : change(textOf(input));
  return { arguments: [0, 0], apply };
}

function onList(most: number, change: (items: Json[], args: Json[]) => Json | Needs): Pipe {
  const apply: Apply = (input, args) =>
    Array.isArray(input) ? change(input, args) : new Needs('a list');
  return { arguments: [0, most], apply };
}

function isCount(value: Json | undefined, most = Infinity): value is number {
  return typeof value === 'number' && Number.isInteger(value) && value >= 0 && value <= most;
}

function urlsIn(text: string): string[] {
  return (text.match(/https?:\/\/[^\s<>"']+/gi) ?? []).map((url) => {
    let end = url.length;
    while ('.,;:!?)]}'.includes(url.charAt(end - 1))) end -= 1;
    return url.slice(0, end);
  });
}

function dateOf(input: Json, zone: string): DateTime {
  const options = { zone, locale: 'en-US' };
  // A date without a time is that day everywhere.
  if (typeof input === 'string' && input.length === 10 && instantOf(input) !== undefined) {
    return DateTime.fromISO(input, options);
  }
  const instant = typeof input === 'number' ? input : instantOf(input);
  if (instant !== undefined) return DateTime.fromMillis(instant, options);
  const isShortText = typeof input === 'string' && input.length < 100;
  return DateTime.fromRFC2822(isShortText ? input : '', options);
}

const toMilliseconds: Apply = (input) => {
  const date = dateOf(input, 'UTC');
  return date.isValid ? date.toMillis() : new Needs('a date');
};

const formatDate: Apply = (input, [format = 'yyyy-MM-dd', zone = 'UTC']) => {
  const date = dateOf(input, textOf(zone));
  if (date.invalidReason === 'unsupported zone') return new Needs('a zone such as "Europe/Oslo"');
  if (!date.isValid) return new Needs('a date');
  if (format === 'iso') return date.toISO();
  // Luxon would print these as they stand, or as a whole date, where other tools mean one part.
  return date.toFormat(textOf(format).replace(/'[^']*'|YYYY|YY|\bDD?\b|(?<=MM)DD/g, usualToken));
};

function usualToken(token: string): string {
  return token.startsWith("'") ? token : token.toLowerCase();
}

function formatNumber(input: Json, locale: Json, options: Intl.NumberFormatOptions): Json | Needs {
  const value = numberOf(input);
  if (value === undefined) return new Needs('a number');
  try {
    return new Intl.NumberFormat(textOf(locale), options).format(value);
  } catch {
    return new Needs('valid arguments: 0 to 20 decimals or a code such as "EUR", then a locale');
  }
}

function decimals(count: Json | undefined): Intl.NumberFormatOptions {
  if (count === undefined) return {};
  const digits = Number(numberOf(count));
  return { minimumFractionDigits: digits, maximumFractionDigits: digits };
}

const round: Apply = (input, [places = 0]) => {
  const value = numberOf(input);
  if (value === undefined || !isCount(places, 20)) return new Needs('a number and 0 to 20 places');
  if (typeof value === 'bigint' || Number.isInteger(value)) return value;
  // Intl rounds the digits as they are written, so 1.005 gives 1.01, which `toFixed` does not.
  return Number(value.toLocaleString('en-US', { ...decimals(places), useGrouping: false })) + 0;
};

function sum(items: Json[]): Json | Needs {
  let total: Numeric | undefined = 0;
  for (const item of items) {
    const value = item === null ? 0 : numberOf(item);
    total = value === undefined ? undefined : calculate('+', total, value);
    if (total === undefined) return new Needs('a list of numbers');
  }
  return total;
}

const length: Apply = (input) => {
  if (typeof input === 'string') return [...input].length;
  if (Array.isArray(input)) return input.length;
  return isJsonObject(input) ? Object.keys(input).length : new Needs('a list, text or an object');
};

const slice: Apply = (input, [count]) => {
  if (!isCount(count)) return new Needs('a whole number as its argument');
  if (typeof input === 'string') return [...input.slice(0, count * 2)].slice(0, count).join('');
  return Array.isArray(input) ? input.slice(0, count) : new Needs('a list or text');
};

function unique(items: Json[]): Json[] {
  return [...new Map(items.map((item) => [equalityKey(item), item])).values()];
}

function join(items: Json[], [separator = ', ']: Json[]): string {
  const texts = mapWithinLength(
    items.filter((item) => item !== null),
    textOf,
  );
  const between = textOf(separator);
  checkLength(between.length * texts.length);
  return storableText(texts.join(between));
}

const number: Apply = (input, [places, locale = 'en-US']) =>
  formatNumber(input, locale, decimals(places));

const percent: Apply = (input, [places, locale = 'en-US']) =>
  formatNumber(input, locale, { style: 'percent', ...decimals(places) });

const currency: Apply = (input, [code = '', locale = 'en-US']) =>
  formatNumber(input, locale, { style: 'currency', currency: textOf(code) });

export const PIPES: ReadonlyMap<string, Pipe> = new Map<string, Pipe>([
  ['default', { arguments: [1, 1] }],
  ['filter', { arguments: [1, 1] }],
  ['map', { arguments: [1, 1] }],
  ['uppercase', onText((text) => text.toUpperCase())],
  ['lowercase', onText((text) => text.toLowerCase())],
  ['trim', onText((text) => text.trim())],
  ['url_extract', onText(urlsIn)],
  ['json', { arguments: [0, 0], apply: (input: Json): Json => stringifyJson(input) }],
  ['date', { arguments: [0, 2], apply: formatDate }],
  ['date_ms', { arguments: [0, 0], apply: toMilliseconds }],
  ['to_ms', { arguments: [0, 0], apply: toMilliseconds }],
  ['round', { arguments: [0, 1], apply: round }],
  ['number', { arguments: [0, 2], apply: number }],
  ['percent', { arguments: [0, 2], apply: percent }],
  ['currency', { arguments: [1, 2], apply: currency }],
  ['length', { arguments: [0, 0], apply: length }],
  ['slice', { arguments: [1, 1], apply: slice }],
  ['unique', onList(0, unique)],
  ['join', onList(1, join)],
  ['sum', onList(0, sum)],
]);
