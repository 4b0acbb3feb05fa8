import { type Json, stringifyJson } from '@playbus/contracts';
import { isPlainText } from '../values/compare';
import { instantOf, ISO_DATE } from '../values/instants';
import { DECIMAL, MAX_DECIMAL_LENGTH, numberOf } from '../values/numbers';
import { reusing, type SqlTarget } from './target';

/** One way to read a value for ordering. Each value has at most one; the others give NULL. */
export interface Reading {
  ofJson(json: string): string;
  /** Undefined if the constant cannot be read this way. */
  ofConstant(value: Json, target: SqlTarget): string | undefined;
}

export function textIn(json: string): string {
  return `((${json} #>> '{}') COLLATE "C")`;
}

function isDecimal(text: string): string {
  return `(length(${text}) <= ${MAX_DECIMAL_LENGTH} AND ${text} ~ '${DECIMAL.source}')`;
}

function isDate(text: string): string {
  return `${text} ~ '${ISO_DATE.source}'`;
}

function numeric(value: number | bigint | undefined, { bind }: SqlTarget): string | undefined {
  return value === undefined ? undefined : `${bind(stringifyJson(value))}::numeric`;
}

export const AS_NUMBER: Reading = {
  ofJson: (json: string): string =>
    reusing(json, (value) => {
      const text = textIn(value);
      // A fraction goes by way of a double, as it does in memory.
      return `CASE WHEN jsonb_typeof(${value}) = 'number' THEN (${value})::numeric
        WHEN ${isDecimal(text)} THEN CASE WHEN strpos(${text}, '.') = 0 THEN ${text}::numeric
          ELSE ${text}::float8::text::numeric END END`;
    }),
  ofConstant: (value: Json, target: SqlTarget): string | undefined =>
    numeric(numberOf(value), target),
};

function millisecondsOf(timestamp: string): string {
  return `(extract(epoch FROM ${timestamp}) * 1000)`;
}

/** In milliseconds since 1970, whatever the session's time zone is. */
export const AS_INSTANT: Reading = {
  ofJson: (json: string): string =>
    reusing(json, (value) => {
      const text = textIn(value);
      const cut = `regexp_replace(${text}, '(?<=[.][0-9]{3})[0-9]+', '')`;
      const zone = `CASE WHEN substr(${text}, 11) ~ '[-+Z]' THEN '' ELSE ' +00' END`;
      return `CASE WHEN ${isDate(text)} THEN ${millisecondsOf(`(${cut} || ${zone})::timestamptz`)} END`;
    }),
  ofConstant: (value: Json, target: SqlTarget): string | undefined =>
    numeric(instantOf(value), target),
};

const AS_TEXT: Reading = {
  ofJson: (json: string): string => {
    const plain = reusing(json, (value) => {
      const text = textIn(value);
      return `CASE WHEN jsonb_typeof(${value}) = 'string' AND ${text} <> ''
        AND NOT ${isDecimal(text)} AND NOT ${isDate(text)} THEN ${text} END`;
    });
    return `(${plain} COLLATE "C")`;
  },
  ofConstant: (value: Json, { bind }: SqlTarget): string | undefined =>
    isPlainText(value) ? `${bind(value)}::text` : undefined,
};

export const READINGS: readonly Reading[] = [AS_NUMBER, AS_INSTANT, AS_TEXT];

/** A `timestamp` as the JSON text that `toISOString` gives. */
export function isoText(timestamp: string): string {
  return `to_char(${timestamp}, 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`;
}
