import type { Problem } from './problem';

export type RefusalKind =
  | 'invalid'
  | 'unauthenticated'
  | 'forbidden'
  | 'not_found'
  | 'conflict'
  | 'too_large'
  /** The exception: an outside service failed in a way that may pass. */
  | 'transient';

/** A "no" that asking again will not change. It is returned, not thrown. */
export class Refusal {
  constructor(
    readonly kind: RefusalKind,
    readonly code: string,
    readonly message: string,
    readonly problems?: Problem[],
    /** For a transient one: how long the other side asked us to wait. */
    readonly retryAfterMs?: number,
  ) {}
}

export function notFound(noun: string, id: string): Refusal {
  const code = `${noun.replaceAll(' ', '_')}_not_found`;
  return new Refusal('not_found', code, `There is no ${noun} "${id}" in this workspace.`);
}

/** Refuses an input for its problems; the message repeats the first few errors. */
export function invalid(code: string, problems: Problem[]): Refusal {
  const errors = problems.filter(({ severity }) => severity === 'error');
  const shown = errors.slice(0, 3).map(({ path, message }) => {
    return path && !message.includes(path) ? `${path}: ${message}` : message;
  });
  const more = errors.length > 3 ? ` (and ${errors.length - 3} more)` : '';
  return new Refusal('invalid', code, shown.join(' ') + more, problems);
}

/** Refuses an input for one field. */
export function invalidField(path: string, code: string, message: string): Refusal {
  return invalid(code, [{ severity: 'error', code, message, path }]);
}

export const INVALID_CURSOR = invalidField(
  'cursor',
  'invalid_cursor',
  'cursor must be the nextCursor of an earlier page.',
);

/** PostgreSQL, NATS or another service is out of reach. The same work may succeed later. */
export class Unavailable extends Error {
  override readonly name = 'Unavailable';
}

/** A service was there to ask, but its answer did not come in time. */
export class TimedOut extends Unavailable {}
