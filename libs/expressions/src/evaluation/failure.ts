import { type Json, storableText, stringifyJson } from '@playbus/contracts';
import { children, type Expression, spellPath } from '../syntax/tree';

type FailureCode = 'missing_value' | 'wrong_type' | 'unsafe_value' | 'bad_filter' | 'too_large';

/** Why an expression has no value. Trying again with the same data cannot help. */
export class EvaluationFailure {
  constructor(
    readonly code: FailureCode,
    readonly message: string,
  ) {}
}

/** A step's limit on size is checked on the finished value, which must first fit in memory. */
const MAX_CHARACTERS = 64_000_000;

export function checkLength(characters: number): void {
  if (characters <= MAX_CHARACTERS) return;
  const message = `The result is too large to hold: over ${MAX_CHARACTERS} characters.`;
  throw new EvaluationFailure('too_large', message);
}

/** Like `map`, but fails as soon as the texts that it has made are too long together. */
export function mapWithinLength<Item, Result>(
  items: Item[],
  make: (item: Item) => Result,
): Result[] {
  let characters = 0;
  return items.map((item) => {
    const made = make(item);
    if (typeof made === 'string') checkLength((characters += made.length));
    return made;
  });
}

/** Closures throw their failure; this turns it into the returned value that callers get. */
export function returningFailure<Input, Result>(
  evaluate: (input: Input) => Result,
): (input: Input) => Result | EvaluationFailure {
  return (input: Input): Result | EvaluationFailure => {
    try {
      return evaluate(input);
    } catch (failure) {
      if (failure instanceof EvaluationFailure) return failure;
      if (!(failure instanceof RangeError)) throw failure;
      return new EvaluationFailure('too_large', 'The result is too large to hold.');
    }
  };
}

function firstPath(node: Expression): string | undefined {
  if (node.kind === 'path') return spellPath(node.path);
  return children(node).map(firstPath).find(Boolean);
}

/** Names a node in a message, by the first path in it. */
export function nameOf(node: Expression): string {
  const path = firstPath(node);
  if (path) return `"${path}"`;
  return node.kind === 'literal' ? storableText(stringifyJson(node.value).slice(0, 40)) : 'A value';
}

/** Messages give a value's type and never the value, which may be a secret. */
export function typeOf(value: Json | undefined): string {
  if (value === null || value === undefined) return 'null';
  if (Array.isArray(value)) return 'a list';
  if (typeof value === 'object') return 'an object';
  if (typeof value === 'boolean') return 'a boolean';
  return typeof value === 'string' ? 'text' : 'a number';
}

export function missing(node: Expression, state: 'missing' | 'null'): EvaluationFailure {
  const message = `${nameOf(node)} is ${state}. If it may be, add "| default: …".`;
  return new EvaluationFailure('missing_value', message);
}
