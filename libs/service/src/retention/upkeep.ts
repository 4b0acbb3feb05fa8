import type { OnApplicationBootstrap, OnModuleDestroy } from '@nestjs/common';
import { Loop } from '@playbus/bus';
import { HOUR_MS } from '@playbus/contracts';

const LOOK_MS = 1000;
const RETRY_MS = 10_000;
const PERIOD_MS = HOUR_MS;

/** Work that every replica does soon after its start, and then hourly. */
export abstract class Upkeep implements OnApplicationBootstrap, OnModuleDestroy {
  /** Time for the other services to start. */
  protected readonly delayMs: number = 5000;
  private readonly stopping = new AbortController();
  private loop?: Loop;

  /** It is to end soon after the signal, and may be cut off anywhere. */
  protected abstract pass(stopping: AbortSignal): Promise<void>;

  onApplicationBootstrap(): void {
    let dueAt = Date.now() + this.delayMs;
    this.loop = new Loop(this.constructor.name, LOOK_MS, async () => {
      const began = Date.now();
      if (began < dueAt) return;
      dueAt = began + RETRY_MS;
      await this.pass(this.stopping.signal);
      dueAt = began + PERIOD_MS;
    });
  }

  async onModuleDestroy(): Promise<void> {
    this.stopping.abort();
    await this.loop?.stop();
  }
}
