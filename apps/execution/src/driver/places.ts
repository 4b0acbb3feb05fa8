import { Injectable } from '@nestjs/common';
import { Settings } from '@playbus/service';
import { Shares, type Wish } from './shares';

/** A line whose calls are this old on average will not have room soon. */
const SLOW_MS = 500;
const PATIENCE_MS = 2000;
const REVIEW_MS = 50;
/** Each is a claim, a read and a commit, so a turn takes a fraction of a second. */
const RUNS_PER_TURN = 500;

/** Gives places back. */
export type Leave = () => void;

interface Waiter {
  calls: number;
  since: number;
  answer(leave: Leave | undefined): void;
}

function clock(): number {
  return Math.round(performance.now());
}

/**
 * The places for calls in this process. A run without one waits in memory only while its line
 * moves fast: that slows the deliveries to the pace of the work, and writes nothing. Otherwise it
 * is held as a row.
 */
@Injectable()
export class Places {
  private readonly shares: Shares;
  private readonly waiters = new Map<string, Waiter[]>();
  /** Since when each line has had held runs, which go first. */
  private heldSince = new Map<string, number>();
  private review?: NodeJS.Timeout;

  constructor({ limits }: Settings) {
    this.shares = new Shares(limits.calls);
  }

  /** Takes places whether or not there is room, for a run that has been let in. */
  take(line: string, calls = 1): Leave {
    const at = clock();
    this.shares.count(line, calls, at);
    return () => {
      this.shares.count(line, -calls, at);
      this.serve(line);
    };
  }

  /** Resolves with nothing if the run is to be held. */
  ask(line: string, calls: number): Promise<Leave | undefined> {
    return new Promise((answer) => {
      const waiter = { calls, since: clock(), answer };
      if (!this.waiters.get(line)?.push(waiter)) this.waiters.set(line, [waiter]);
      this.serve(line);
      if (this.waiters.size > 0) this.reviewSoon();
    });
  }

  /** Deals the free places out among the lines that have held runs: a run's worth at a time. */
  deal(wishes: Wish[]): Map<string, Leave[]> {
    const now = clock();
    this.heldSince = new Map(wishes.map(({ line }) => [line, this.heldSince.get(line) ?? now]));
    const dealt = new Map<string, Leave[]>();
    let runs = 0;
    for (const { line, calls } of this.shares.deal(wishes)) {
      const leave = this.take(line, calls);
      if (!dealt.get(line)?.push(leave)) dealt.set(line, [leave]);
      if (++runs === RUNS_PER_TURN) break;
    }
    return dealt;
  }

  private serve(line: string): void {
    const waiters = this.waiters.get(line);
    if (!waiters) return;
    const now = clock();
    for (let first = waiters[0]; first; first = waiters[0]) {
      const heldSince = this.heldSince.get(line);
      if (heldSince === undefined && this.shares.hasRoom(line)) {
        first.answer(this.take(line, first.calls));
      } else {
        const slow = this.shares.age(line, now) >= SLOW_MS;
        if (!slow && now - Math.min(first.since, heldSince ?? now) < PATIENCE_MS) return;
        this.heldSince.set(line, heldSince ?? now);
        first.answer(undefined);
      }
      waiters.shift();
    }
    this.waiters.delete(line);
  }

  private reviewSoon(): void {
    this.review ??= setTimeout(() => {
      this.review = undefined;
      for (const line of this.waiters.keys()) this.serve(line);
      if (this.waiters.size > 0) this.reviewSoon();
    }, REVIEW_MS);
  }
}
