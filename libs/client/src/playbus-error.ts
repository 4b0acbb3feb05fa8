import type { Problem } from '@playbus/contracts';

/** A request that Playbus refused, or that got no answer from it. */
export class PlaybusError extends Error {
  override readonly name = 'PlaybusError';

  constructor(
    /** The API's code, or else `unreachable`, `unexpected_answer` or `invalid_argument`. */
    readonly code: string,
    message: string,
    readonly status?: number,
    readonly problems: Problem[] = [],
  ) {
    super(message);
  }
}
