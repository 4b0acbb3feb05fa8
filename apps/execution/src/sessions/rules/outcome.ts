import {
  type Criterion,
  didYouMean,
  invalid,
  type Problem,
  Refusal,
  type SessionChange,
} from '@playbus/contracts';
import type { Work, WorkEvent } from './state';

/** What a command comes to: its events, and what its asker is told. */
export interface Outcome extends Partial<Omit<SessionChange, 'sessionId'>> {
  events: WorkEvent[];
}

export const SESSION_OVER = new Refusal(
  'conflict',
  'session_closed',
  'This session has already ended.',
);

export function unknownKey(path: string, noun: string, key: string, known: string[]): Refusal {
  const code = `unknown_${noun}`;
  const hint = didYouMean(key, known) ?? `It has: ${known.join(', ') || 'none'}.`;
  const message = `This session has no ${noun} "${key}".`;
  return invalid(code, [{ severity: 'error', code, path, message, hint }]);
}

export function unmetOf(criteria: Criterion[], { grades }: Work): Criterion[] {
  return criteria.filter(({ key, required }) => required && grades.get(key)?.passed !== true);
}

export function keysOf(items: { key: string }[]): string[] {
  return items.map(({ key }) => key);
}

/** One problem for each criterion, with the reason that is on its record. */
export function unmetProblems(unmet: Criterion[], { grades }: Work): Problem[] {
  return unmet.map(({ key, statement }) => {
    const grade = grades.get(key);
    const failed = grade?.passed === false;
    return {
      severity: 'error',
      code: failed ? 'criterion_failed' : 'criterion_ungraded',
      path: key,
      message: `"${statement}" ${failed ? 'has failed' : 'is not graded'}.`,
      hint: grade?.reason ?? undefined,
    };
  });
}
