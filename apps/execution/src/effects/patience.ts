import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { isOutage } from '@playbus/event-store';

const PAUSE_MS = 500;

/** An outage of Playbus's own is not a step's failure, so it costs the step no attempt. */
@Injectable()
export class Patience {
  /** Set at shutdown. What is unfinished then is taken up elsewhere when its lease ends. */
  ended = false;

  async despiteOutages<Result>(work: () => Promise<Result>): Promise<Result> {
    while (!this.ended) {
      try {
        return await work();
      } catch (error) {
        if (!isOutage(error)) throw error;
        await sleep(PAUSE_MS);
      }
    }
    throw new Error('The service has stopped.');
  }
}
