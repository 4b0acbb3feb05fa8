import { chainIsFull } from '@playbus/firing';

interface Chain {
  /** Its fires and runs that are not over. */
  underWay: number;
  /** The runs that have followed from its first. */
  followers: number;
}

/** What has followed from each root event or tick, for as long as any of it is under way. */
export class Chains {
  private readonly chains = new Map<string, Chain>();

  constructor(
    private readonly cap: number,
    private readonly onEnd?: (rootId: string) => void,
  ) {}

  has(rootId: string): boolean {
    return this.chains.has(rootId);
  }

  hold(rootId: string): void {
    const chain = this.chains.get(rootId);
    if (chain) chain.underWay++;
    else this.chains.set(rootId, { underWay: 1, followers: 0 });
  }

  release(rootId: string): void {
    if (--(this.chains.get(rootId) as Chain).underWay > 0) return;
    this.chains.delete(rootId);
    this.onEnd?.(rootId);
  }

  /** Counts one more run of a chain that is held, or says why it may have none. */
  admit(rootId: string): string | undefined {
    if (++(this.chains.get(rootId) as Chain).followers <= this.cap) return undefined;
    return chainIsFull(this.cap);
  }
}
