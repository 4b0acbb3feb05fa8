import { Logger } from '@nestjs/common';
import { Loop } from '@playbus/bus';
import { setTimeout as sleep } from 'node:timers/promises';

const POLL_MS = 500;

interface Work<Lane> {
  /** The lanes that have something due. */
  due(): Promise<Lane[]>;
  /** Claims and does some of a lane's work. False if there was none. */
  advance(lane: Lane): Promise<boolean>;
}

/** Works off each lane by itself, so that a slow one holds up no other. */
export class Lanes<Lane extends { id: string }> {
  private readonly running = new Map<string, Promise<void>>();
  private readonly loop: Loop;
  private stopped = false;

  constructor(
    private readonly name: string,
    private readonly work: Work<Lane>,
  ) {
    this.loop = new Loop(name, POLL_MS, async () => {
      for (const lane of await work.due()) this.wake(lane);
    });
  }

  /** Saves the wait for the next poll. */
  wake(lane: Lane): void {
    if (this.stopped || this.running.has(lane.id)) return;
    const drained = this.drain(lane)
      .catch(({ message }: Error) => new Logger(this.name).warn(`To be repeated: ${message}`))
      .finally(() => this.running.delete(lane.id));
    this.running.set(lane.id, drained);
  }

  /** What does not end in time is taken up again once its lease has run out. */
  async stop(): Promise<void> {
    this.stopped = true;
    const ended = Promise.all([this.loop.stop(), ...this.running.values()]);
    await Promise.race([ended, sleep(2000, undefined, { ref: false })]);
  }

  private async drain(lane: Lane): Promise<void> {
    while (!this.stopped && (await this.work.advance(lane)));
  }
}
