import type { RE2JS } from 're2js';
import { re2 } from './libraries';

/** Matching takes time in proportion to the text's length times this. */
const MAX_INSTRUCTIONS = 1000;
const MAX_KEPT = 100;

const compiled = new Map<string, RE2JS>();

function compile(pattern: string): RE2JS {
  const { RE2JS } = re2();
  const expression = compiled.get(pattern) ?? RE2JS.compile(RE2JS.translateRegExp(pattern));
  if (compiled.size >= MAX_KEPT) compiled.clear();
  compiled.set(pattern, expression);
  return expression;
}

/** Why a pattern cannot be matched in bounded time, if it cannot. */
export function patternProblem(pattern: string): string | undefined {
  if (/\(\?<?[=!]|\\[1-9k]/.test(pattern.replace(/\\[^1-9k]/g, '_'))) {
    return 'A pattern cannot look ahead, look behind or refer back to a group.';
  }
  try {
    return compile(pattern).programSize() > MAX_INSTRUCTIONS
      ? 'The pattern is too large. Use smaller repeat counts.'
      : undefined;
  } catch (cause) {
    if (!(cause instanceof re2().RE2JSException)) throw cause;
    return `The pattern is not valid: ${cause.message.replace('error parsing regexp: ', '')}.`;
  }
}

/** Whether all of the text fits a pattern that has no problem. */
export function fits(pattern: string, text: string): boolean {
  return compile(pattern).matches(text);
}
