import { setTimeout as sleep } from 'node:timers/promises';

/** One item of a batch, and the way to answer whoever added it. */
export interface Pending<Item, Result> {
  item: Item;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

export interface BatchLimit<Item> {
  /** A batch closes once its items weigh this much. */
  capacity: number;
  weigh(item: Item): number;
  /** How long a batch gathers items before it is worked on. */
  gatherMs?: number;
}

const THOUSAND_ITEMS: BatchLimit<unknown> = { capacity: 1000, weigh: () => 1 };

/** For work that can wait a moment. It then shares more round trips, and keeps out of the runs' way. */
export const UNHURRIED: BatchLimit<unknown> = { ...THOUSAND_ITEMS, gatherMs: 10 };

/**
 * Works at once when idle, and otherwise on whatever arrived meanwhile. Unless told to gather, a
 * lone item waits for nothing and batches grow with the load.
 */
export class Batcher<Item, Result> {
  private readonly queue: Pending<Item, Result>[] = [];
  private draining?: Promise<void>;

  /** `work` answers each item. If it throws, those that it has not answered fail with the error. */
  constructor(
    private readonly work: (batch: Pending<Item, Result>[]) => Promise<void>,
    private readonly limit: BatchLimit<Item> = THOUSAND_ITEMS,
  ) {}

  /** For work that gives one result per item, in order. */
  static mapping<Item, Result>(
    map: (items: Item[]) => Promise<Result[]>,
    limit?: BatchLimit<Item>,
  ): Batcher<Item, Result> {
    return new Batcher<Item, Result>(async (batch) => {
      const results = await map(batch.map(({ item }) => item));
      batch.forEach((pending, index) => pending.resolve(results[index] as Result));
    }, limit);
  }

  add(item: Item): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.queue.push({ item, resolve, reject });
      this.draining ??= this.drain();
    });
  }

  async idle(): Promise<void> {
    await this.draining;
  }

  private async drain(): Promise<void> {
    while (this.queue.length > 0) {
      const { gatherMs } = this.limit;
      // At least all that this turn of the event loop has read joins the batch.
      await (gatherMs ? sleep(gatherMs) : new Promise(setImmediate));
      const batch = this.take();
      try {
        await this.work(batch);
      } catch (error) {
        for (const pending of batch) pending.reject(error);
      }
    }
    this.draining = undefined;
  }

  private take(): Pending<Item, Result>[] {
    let weight = 0;
    const last = this.queue.findIndex(({ item }) => {
      weight += this.limit.weigh(item);
      return weight >= this.limit.capacity;
    });
    return this.queue.splice(0, last === -1 ? this.queue.length : last + 1);
  }
}
