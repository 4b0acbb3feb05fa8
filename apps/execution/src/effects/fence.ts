import type { Effect, Outcome } from '@playbus/flow';
import type { RunLoader } from '../driver/run-loader';
import type { RunRef } from '../runs/run-record';
import { LEASE_MS } from '../runs/run.projection';

const DOUBT_MS = LEASE_MS / 2;

/** What a superseded attempt comes to. Its run ignores it. */
export const SUPERSEDED: Outcome = {
  status: 'failed',
  error: { code: 'superseded', message: 'The run has gone on without this attempt.' },
  transient: true,
};

/**
 * Keeps a worker that was held up from acting for a run that another has taken over meanwhile.
 * The log is read only when a lease may have run out, so an attempt usually costs nothing.
 */
export class Fence {
  private awakeAt = Date.now();
  private frozenUntil = 0;

  constructor(private readonly loader: RunLoader) {
    setInterval(() => this.noteTime(), 1000).unref();
  }

  async isSuperseded(run: RunRef, { step, attempt }: Effect, begunAt: number): Promise<boolean> {
    const now = this.noteTime();
    // An attempt that begins just after a freeze may have been committed before it.
    if (now - begunAt < DOUBT_MS && begunAt - this.frozenUntil > DOUBT_MS) return false;
    // A copy of the run, which is thrown away, shows whether it still awaits this attempt.
    const copy = await this.loader.load(run);
    const input = { type: 'outcome', step, attempt, outcome: SUPERSEDED } as const;
    return !copy?.machine.advance(input).events.length;
  }

  private noteTime(): number {
    const now = Date.now();
    if (now - this.awakeAt > DOUBT_MS) this.frozenUntil = now;
    return (this.awakeAt = now);
  }
}
