import { Heap } from 'heap-js';

export type Job = () => void | Promise<void>;

interface Timer {
  at: number;
  rank: number;
  job: Job;
}

/** The virtual clock, and what is to happen on it. Jobs of one instant keep their order. */
export class Agenda {
  private readonly timers = new Heap<Timer>((a, b) => a.at - b.at || a.rank - b.rank);
  private ready: Job[] = [];
  private taken = 0;
  private ranks = 0;
  private spelt = { at: NaN, text: '' };

  constructor(
    public now: number,
    private readonly end: number,
  ) {}

  /** `now` in ISO 8601. */
  get time(): string {
    if (this.spelt.at !== this.now) this.moveTo(this.now, new Date(this.now).toISOString());
    return this.spelt.text;
  }

  moveTo(at: number, text: string): void {
    this.now = at;
    this.spelt = { at, text };
  }

  soon(job: Job): void {
    this.ready.push(job);
  }

  /** What falls after the end never happens, and so is not kept. */
  at(at: number, job: Job): void {
    if (at <= this.end) this.timers.push({ at, rank: this.ranks++, job });
  }

  /** The next job that is due by `limit`. The clock moves on to it. */
  next(limit: number): Job | undefined {
    const job = this.ready[this.taken];
    if (job) {
      if (++this.taken === this.ready.length) [this.ready, this.taken] = [[], 0];
      return job;
    }
    const timer = this.timers.peek();
    if (!timer || timer.at > limit) return undefined;
    this.timers.pop();
    this.now = Math.max(this.now, timer.at);
    return timer.job;
  }
}
