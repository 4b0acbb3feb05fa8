import { setImmediate as nextTurn } from 'node:timers/promises';

/** A live run takes some thirty turns of the event loop to start, and each may wait for one slice. */
const SLICE_MS = 1;

/** Shares the thread with live work. */
export class Pace {
  private sliceEnds = 0;

  /** `between` runs in each pause, and ends the simulation by throwing. */
  constructor(private readonly between: () => Promise<void>) {}

  get isDue(): boolean {
    return performance.now() >= this.sliceEnds;
  }

  async pause(): Promise<void> {
    await nextTurn();
    await this.between();
    this.sliceEnds = performance.now() + SLICE_MS;
  }
}
