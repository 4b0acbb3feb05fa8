import { Injectable } from '@nestjs/common';
import { Settings } from '@playbus/service';
import { Shares, type Wish } from './shares';

/** A line whose calls are this old on average will not have room soon. */
const SLOW_MS = 500;
const PATIENCE_MS = 3000;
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
  /** Those of the calls that await an answer. A wait for our own commit makes no endpoint slow. */
  private readonly unanswered = new Shares(Infinity);
  private readonly waiters = new Map<string, Waiter[]>();
  /** The lines that have held runs, which go first. */
  private held = new Set<string>();
  private heldAt = -Infinity;
  private review?: NodeJS.Timeout;

  constructor({ limits }: Settings) {
    this.shares = new Shares(limits.calls);
  }

  /** Also while the row of a run that was just held may not be committed. */
  get holdsRuns(): boolean {
    return this.held.size > 0 || clock() - this.heldAt < PATIENCE_MS;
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

  /** Times a call, to tell whether its line is slow. */
  timed<Result>(line: string, call: Promise<Result>): Promise<Result> {
    const at = clock();
    this.unanswered.count(line, 1, at);
    return call.finally(() => this.unanswered.count(line, -1, at));
  }

  /**
   * Resolves with nothing if the run is to be held. One that was `claimed` does not wait behind
   * held runs, since everyone's timers and leases would wait with it for the next claim.
   */
  ask(line: string, calls: number, claimed = false): Promise<Leave | undefined> {
    if (claimed && this.held.has(line)) return Promise.resolve(undefined);
    return new Promise((answer) => {
      const waiter = { calls, since: clock(), answer };
      if (!this.waiters.get(line)?.push(waiter)) this.waiters.set(line, [waiter]);
      this.serve(line);
      if (this.waiters.size > 0) this.reviewSoon();
    });
  }

  /** Deals the free places out among the lines that have held runs: a run's worth at a time. */
  deal(wishes: Wish[]): Map<string, Leave[]> {
    this.held = new Set(wishes.map(({ line }) => line));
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
      if (!this.held.has(line) && this.shares.hasRoom(line)) {
        first.answer(this.take(line, first.calls));
      } else {
        const slow = this.unanswered.age(line, now) >= SLOW_MS;
        // Also behind held runs: holding newcomers at once would take the time that releases need.
        if (!slow && now - first.since < PATIENCE_MS) return;
        this.held.add(line);
        this.heldAt = now;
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
