import { hash } from 'node:crypto';

/** The same throws for the same seed. */
export class Dice {
  private throws = 0;

  constructor(private readonly seed: string) {}

  /** From `low` up to, but without, `high`. */
  between(low: number, high: number): number {
    const digest = hash('sha256', `${this.seed} ${this.throws++}`, 'buffer');
    return low + (digest.readUInt32BE() / 2 ** 32) * (high - low);
  }

  whole(low: number, high: number): number {
    return Math.floor(this.between(low, high + 1));
  }

  chance(share: number): boolean {
    return this.between(0, 1) < share;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.whole(0, items.length - 1)] as Item;
  }
}
