const MINUTE = 60_000;
const HOUR = 60 * MINUTE;

/** Eleven attempts over nearly three days. */
const PAUSES_MS = [
  1000,
  5000,
  30_000,
  5 * MINUTE,
  30 * MINUTE,
  2 * HOUR,
  5 * HOUR,
  10 * HOUR,
  24 * HOUR,
  24 * HOUR,
];

/** When to try again after this many failures, or null if that was the last try. */
export function nextAttemptAt(failures: number, retryAfterMs = 0): string | null {
  const pause = PAUSES_MS[failures - 1];
  if (pause === undefined) return null;
  // The jitter keeps what failed together from coming back together.
  const wait = Math.max(pause * (1 + Math.random() / 10), Math.min(retryAfterMs, 24 * HOUR));
  return new Date(Date.now() + wait).toISOString();
}
