import { setTimeout as sleep } from 'node:timers/promises';

/** Calls `check` until it stops throwing, and gives its result. */
export async function eventually<Result>(
  check: () => Result | Promise<Result>,
  timeoutMs = 60_000,
): Promise<Result> {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await sleep(25);
  }
}
