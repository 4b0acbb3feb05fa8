import { sharesOf } from './line';

interface Share {
  calls: number;
  /** The sum of the instants at which its calls began. */
  began: number;
}

/** A line that has held runs, and how many calls the first of them wants to make. */
export interface Wish {
  line: string;
  calls: number;
}

/**
 * Counts a process's calls in flight, and says who may add one. A line may while more places are
 * free than its workspace, its definition and its endpoint hold. So whoever is stuck stops early,
 * and leaves room for the rest. One line alone gets a quarter of the places.
 */
export class Shares {
  private calls = 0;
  private readonly shares = new Map<string, Share>();
  /** The names that each line in flight counts against, since splitting them out costs. */
  private readonly names = new Map<string, string[]>();

  constructor(private readonly places: number) {}

  hasRoom(line: string): boolean {
    return this.rank(this.namesOf(line)) < Infinity;
  }

  /** Counts calls that begin at `at`, whether or not there is room. A negative count ends them. */
  count(line: string, calls: number, at: number): void {
    const names = this.namesOf(line);
    this.calls += calls;
    for (const name of names) this.add(name, calls, at);
    if (this.add(line, calls, at) > 0) this.names.set(line, names);
    else this.names.delete(line);
  }

  /** The mean time in flight of a line's calls or, if it has none, of those that are in its way. */
  age(line: string, now: number): number {
    const share =
      this.shares.get(line) ??
      this.namesOf(line)
        .flatMap((name) => this.shares.get(name) ?? [])
        .sort((left, right) => right.calls - left.calls)[0];
    return share ? now - share.began / share.calls : 0;
  }

  /**
   * Grants one wish after another while any has room: each time that whose workspace holds least,
   * then its definition, then its endpoint. The caller counts a wish before it takes the next.
   */
  *deal(wishes: Wish[]): Generator<Wish> {
    const named = wishes.map((wish) => ({ wish, names: this.namesOf(wish.line) }));
    for (;;) {
      let neediest: Wish | undefined;
      let least = Infinity;
      for (const { wish, names } of named) {
        const rank = this.rank(names);
        if (rank < least) [neediest, least] = [wish, rank];
      }
      if (!neediest) return;
      yield neediest;
    }
  }

  /** Lower for those that hold less, and infinite without room. */
  private rank(names: string[]): number {
    let held = 0;
    let rank = 0;
    for (const name of names) {
      const calls = this.shares.get(name)?.calls ?? 0;
      held += calls;
      rank = rank * this.places + calls;
    }
    return held < this.places - this.calls ? rank : Infinity;
  }

  private add(name: string, calls: number, at: number): number {
    const share = this.shares.get(name) ?? { calls: 0, began: 0 };
    if (share.calls === 0) this.shares.set(name, share);
    share.calls += calls;
    share.began += calls * at;
    if (share.calls === 0) this.shares.delete(name);
    return share.calls;
  }

  private namesOf(line: string): string[] {
    return this.names.get(line) ?? sharesOf(line);
  }
}
