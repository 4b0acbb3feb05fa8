import { DEFAULT_LIMITS } from '@playbus/contracts';
import P, { type Parser, type Reply } from 'parsimmon';
import { numberOf } from '../values/numbers';
import { ParseProblem, tooDeep } from './parse-problem';
import { type Expression, literal } from './tree';

/**
 * Runs a parser as Parsimmon's combinators do. Its `parse` and `index` count lines through a
 * cache that keeps every input for as long as the process lives.
 */
export function readAt<Value>(parser: Parser<Value>, input: string, index: number): Reply<Value> {
  return (parser as unknown as { _(input: string, index: number): Reply<Value> })._(input, index);
}

export const offset: Parser<number> = P((_input, index) => P.makeSuccess(index, index));

export const space = P.regexp(/\s*/);

export function token(pattern: RegExp, description: string): Parser<string> {
  return P.regexp(pattern).desc(description).skip(space);
}

export function symbol(text: string): Parser<string> {
  return P.string(text).desc(`"${text}"`).skip(space);
}

/** Whole words, in any letter case. */
export function keyword(words: string): Parser<string> {
  return token(new RegExp(`(?:${words})(?![\\p{L}\\p{N}_])`, 'iu'), 'an operator');
}

export const name = P.regexp(/(?:[\p{L}_]|\$(?!\{))[\p{L}\p{M}\p{N}_$]*/u).desc('a value');

/** After a dot, a name may start with a digit and hold hyphens. */
export const memberName = P.regexp(/[\p{L}\p{N}_$@][\p{L}\p{M}\p{N}_$-]*/u).desc('a name');

const PER_DAY = new Map([
  ['second', 86_400],
  ['minute', 1440],
  ['hour', 24],
  ['day', 1],
  ['week', 1 / 7],
]);

function numberOrDuration(start: number, digits: string, unit: string): Expression {
  const value = numberOf(digits) ?? numberOf(Number(digits));
  if (value === undefined || (/^\d+$/.test(digits) && numberOf(digits) === undefined)) {
    throw new ParseProblem('bad_expression', 'This number is too large.', start);
  }
  if (!unit) return literal(value);
  const perDay = PER_DAY.get(unit.toLowerCase().replace(/^_|s$/g, ''));
  if (perDay && unit.startsWith('_')) return { kind: 'duration', days: Number(value) / perDay };
  const hint = 'Write a duration as 30_seconds, 5_minutes, 2_hours, 7_days or 2_weeks; quote text.';
  const message = `"${digits}${unit}" is neither a number nor a duration.`;
  throw new ParseProblem('bad_expression', message, start, hint);
}

export const quantity: Parser<Expression> = P.seqMap(
  offset,
  P.regexp(/\d+(?:\.\d+)?(?:e[+-]?\d+)?/i).desc('a value'),
  P.regexp(/\w*/).skip(space),
  numberOrDuration,
);

let depth = 0;

/** Every recursive rule goes through this, so that no input can exhaust the stack. */
export function nested<Value>(rule: () => Parser<Value>): Parser<Value> {
  const parser = P.lazy(rule);
  return P((input, index): Reply<Value> => {
    if (depth > DEFAULT_LIMITS.nesting) throw tooDeep(index);
    depth += 1;
    try {
      return readAt(parser, input, index);
    } finally {
      depth -= 1;
    }
  });
}

/**
 * `rule` if the text goes on with `start`, else `otherwise`. Unlike `alt` it never tries both,
 * which keeps parsing linear however the input nests.
 */
export function when<Value>(
  start: RegExp,
  rule: Parser<Value>,
  otherwise: Parser<Value>,
): Parser<Value> {
  const sticky = new RegExp(start.source, `${start.flags}y`);
  return P((input, index): Reply<Value> => {
    sticky.lastIndex = index;
    return readAt(sticky.test(input) ? rule : otherwise, input, index);
  });
}
