import { setImmediate } from 'node:timers/promises';
import type { CheckResult } from '@playbus/contracts';
import { Turns } from '@playbus/event-store';
import { pacedCheck } from '@playbus/flow';

const turns = new Turns();

/**
 * Check of a large flow takes seconds. It gives up the thread after each path, and a workspace has
 * one under way at a time, so that many at once slow others no more than one does.
 */
export function checkInTurn(
  workspaceId: string,
  ...what: Parameters<typeof pacedCheck>
): Promise<CheckResult> {
  return turns.take(workspaceId, async () => {
    const check = pacedCheck(...what);
    for (;;) {
      const turn = check.next();
      if (turn.done) return turn.value;
      await setImmediate();
    }
  });
}
