import { setTimeout as sleep } from 'node:timers/promises';

/**
 * Repeats `check` until it neither throws nor returns `false`, and returns its result. Past the
 * time limit, which is there only to end a hang, it throws the last failure. `undefined` passes, as
 * the result of an `expect`, so a check that looks for something ends in `?? false`.
 */
export async function eventually<Result>(
  check: () => Result | Promise<Result>,
  timeoutMs = 60_000,
): Promise<Exclude<Result, false>> {
  const deadline = Date.now() + timeoutMs;
  for (let pauseMs = 10; ; pauseMs = Math.min(pauseMs * 1.5, 200)) {
    try {
      const result = await check();
      if (result === false) throw new Error(`Still false after ${timeoutMs} ms: ${String(check)}`);
      return result as Exclude<Result, false>;
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await sleep(pauseMs);
  }
}
