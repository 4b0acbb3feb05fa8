import { didYouMean, storableText } from '@playbus/contracts';
import { PIPES } from '../evaluation/pipes';
import { ParseProblem } from './parse-problem';
import { compare, list, literal, not } from './tree';
import type { Arithmetic, Expression, Ordering, Segment } from './tree';

export interface Pipe {
  name: string;
  args: Expression[];
}

const WORDS = new Map<string, Expression>([
  ['true', literal(true)],
  ['false', literal(false)],
  ['null', literal(null)],
  ['now', { kind: 'now' }],
  ['today', { kind: 'today' }],
]);

export function named(offset: number, name: string, segments: Segment[]): Expression {
  if (segments.length === 0 && /^(?:and|or)$/i.test(name)) {
    throw new ParseProblem('bad_expression', `A value is missing before "${name}".`, offset);
  }
  const word = segments.length === 0 ? WORDS.get(name.toLowerCase()) : undefined;
  return word ?? { kind: 'path', path: [name, ...segments], offset };
}

/** Joins neighbouring words. A lone placeholder stays one, and so keeps its type. */
export function template(pieces: Expression[]): Expression {
  const parts: Expression[] = [];
  let words = '';
  const flush = (): void => {
    if (words) parts.push(literal(storableText(words)));
    words = '';
  };
  for (const piece of pieces) {
    if (piece.kind === 'literal') {
      words += piece.value as string;
    } else {
      flush();
      parts.push(piece);
    }
  }
  flush();
  return parts.length > 1 ? { kind: 'text', parts } : (parts[0] ?? literal(''));
}

export function negative(inner: Expression): Expression {
  if (inner.kind === 'duration') return { kind: 'duration', days: -inner.days };
  const value = inner.kind === 'literal' ? inner.value : undefined;
  if (typeof value === 'number' || typeof value === 'bigint') return literal(value ? -value : 0);
  return { kind: 'arithmetic', operator: '-', left: literal(0), right: inner };
}

export function arithmetic(first: Expression, rest: [string, Expression][]): Expression {
  return rest.reduce<Expression>(
    (left, [sign, right]) => ({ kind: 'arithmetic', operator: sign as Arithmetic, left, right }),
    first,
  );
}

export function comparison(
  offset: number,
  left: Expression,
  spelling: string,
  right: Expression,
): Expression {
  const kinds = [left.kind, right.kind];
  if (kinds.includes('duration') && !kinds.includes('arithmetic')) {
    const message = 'A duration can be compared only with the difference of two dates.';
    const hint = 'Write "due < now + 2_days", "now - due > 2_days" or "hours_since_due > 48".';
    throw new ParseProblem('bad_expression', message, offset, hint);
  }
  const word = spelling.toLowerCase();
  if (/^[<>]=?$/.test(word)) return compare(word as Ordering, left, right);
  const test = positiveTest(word, left, right);
  return /not|!|<>/.test(word) ? not(test) : test;
}

function positiveTest(word: string, left: Expression, right: Expression): Expression {
  if (word.endsWith('like')) return compare('like', left, right);
  // Synap's conditions have no other way to ask whether a value is there.
  if (word.length === 3 && word.endsWith('==') && right.kind === 'literal' && right.value === '') {
    return compare('in', left, literal(['', null]));
  }
  if (!word.includes('in')) return compare('=', left, right);
  const isOneValue = right.kind === 'literal' && !Array.isArray(right.value);
  return compare('in', left, isOneValue ? list([right]) : right);
}

export function pipeCall(offset: number, name: string, args: Expression[]): Pipe {
  const pipe = PIPES.get(name);
  if (!pipe) {
    const names = [...PIPES.keys()];
    const hint = didYouMean(name, names) ?? `The pipes are ${names.join(', ')}.`;
    throw new ParseProblem('unknown_pipe', `There is no pipe called "${name}".`, offset, hint);
  }
  const [least, most] = pipe.arguments;
  if (args.length < least || args.length > most) {
    const count = least === most ? `${most || 'no'}` : `${least} to ${most}`;
    const message = `The pipe "${name}" takes ${count} argument${count === '1' ? '' : 's'}.`;
    throw new ParseProblem('bad_pipe_arguments', message, offset);
  }
  return { name, args };
}

export function piped(first: Expression, pipes: Pipe[]): Expression {
  return pipes.reduce<Expression>((input, pipe) => ({ kind: 'pipe', input, ...pipe }), first);
}
