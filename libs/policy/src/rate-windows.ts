import { DAY_MS } from '@playbus/contracts';
import { checkRate, type Counter } from './rates';
import type { Denial } from './rulings';

/** A counter without a limit of its own may yet meet the default for drafts, which is within these. */
const LEAST = { count: 25, windowMs: 7 * DAY_MS };

export interface Stopped extends Denial {
  guardrail: string;
}

interface Window {
  /** Oldest first. */
  moments: number[];
  /** Nothing that it has counted matters after this. */
  expiresAt: number;
  /** The last refusal, whose wording costs more than all else in a blocked action. */
  refused?: { count: number; windowMs: number; until: number; denial: Stopped };
}

/** The sliding windows of rate limits, in memory, for a simulation or a dry run. */
export class RateWindows {
  private readonly windows = new Map<string, Window>();
  private sweepAt = 0;

  /** Counts an action, unless a limit refuses it. */
  count(counters: Counter[], now: number): Stopped | undefined {
    for (const { name, limit } of counters) {
      const denial = limit && this.check(this.windows.get(name), limit, now);
      if (denial) return denial;
    }
    for (const { name, limit = LEAST } of counters) {
      const window = this.windows.get(name) ?? { moments: [], expiresAt: 0 };
      const kept = Math.max(limit.count, LEAST.count);
      if (window.moments.push(now) > 2 * kept) window.moments = window.moments.slice(-kept);
      window.expiresAt = now + Math.max(limit.windowMs, LEAST.windowMs);
      this.windows.set(name, window);
    }
    if (now >= this.sweepAt) this.sweep(now);
    return undefined;
  }

  private check(
    window: Window | undefined,
    limit: NonNullable<Counter['limit']>,
    now: number,
  ): Stopped | undefined {
    const { count, windowMs, setting } = limit;
    const last = window?.refused;
    if (last?.count === count && last.windowMs === windowMs && now < last.until) return last.denial;
    const moment = window?.moments.at(-count);
    const found = checkRate(limit, moment, now);
    if (!found) return undefined;
    const denial = { ...found, guardrail: setting.split(' ').at(-1) as string };
    if (window) window.refused = { count, windowMs, until: (moment ?? now) + windowMs, denial };
    return denial;
  }

  private sweep(now: number): void {
    this.sweepAt = now + DAY_MS;
    for (const [name, { expiresAt }] of this.windows)
      if (expiresAt < now) this.windows.delete(name);
  }
}
