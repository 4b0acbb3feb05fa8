import { TimedOut } from '@playbus/contracts';
import { SIGN_OF_LIFE_MS } from './wire';

/** Nobody works on the request: its replica has died or is frozen, or NATS has dropped it. */
export class RequestLost extends TimedOut {}

export interface Silence {
  /** Since the last sign of life. */
  ms: number;
  limitMs: number;
  onLimit(): void;
}

/**
 * Measures how long each open request has gone without a sign of life. It counts beats and reads no
 * clock, so that a pause of this process is not taken for the silence of another.
 */
export class Silences {
  readonly open = new Set<Silence>();

  constructor() {
    setInterval(() => {
      for (const silence of this.open) {
        silence.ms += SIGN_OF_LIFE_MS;
        if (silence.ms >= silence.limitMs) silence.onLimit();
      }
    }, SIGN_OF_LIFE_MS).unref();
  }
}
