import { DAY_MS, HOUR_MS, MINUTE_MS } from '@playbus/contracts';

/** Eleven attempts over nearly three days. */
const PAUSES_MS = [
  1000,
  5000,
  30_000,
  5 * MINUTE_MS,
  30 * MINUTE_MS,
  2 * HOUR_MS,
  5 * HOUR_MS,
  10 * HOUR_MS,
  DAY_MS,
  DAY_MS,
];

/** When to try again after this many failures, or null if that was the last try. */
export function nextAttemptAt(failures: number, retryAfterMs = 0): string | null {
  const pause = PAUSES_MS[failures - 1];
  if (pause === undefined) return null;
  // The jitter keeps what failed together from coming back together.
  const wait = Math.max(pause * (1 + Math.random() / 10), Math.min(retryAfterMs, DAY_MS));
  return new Date(Date.now() + wait).toISOString();
}
