import { setTimeout as sleep } from 'node:timers/promises';
import { Logger } from '@nestjs/common';
import { isOutage } from '@playbus/event-store';

/** Repeats a background task, with a pause between turns, until it is stopped. */
export class Loop {
  private readonly stopping = new AbortController();
  private readonly ended: Promise<void>;

  constructor(name: string, pauseMs: number, task: () => Promise<void>) {
    this.ended = this.run(new Logger(name), pauseMs, task);
  }

  /** Resolves when the current turn is over. */
  stop(): Promise<void> {
    this.stopping.abort();
    return this.ended;
  }

  private async run(logger: Logger, pauseMs: number, task: () => Promise<void>): Promise<void> {
    const { signal } = this.stopping;
    let failing = false;
    while (!signal.aborted) {
      try {
        await task();
        failing = false;
      } catch (error) {
        // One line for a stretch of failures is enough.
        if (!failing && isOutage(error)) logger.warn((error as Error).message);
        else if (!failing) logger.error(error);
        failing = true;
      }
      await sleep(pauseMs, undefined, { signal }).catch(() => undefined);
    }
  }
}
