import { type Definition, totalRuns, Unavailable } from '@playbus/contracts';
import type { Caller } from '../edge/route';
import type { Services } from '../edge/services';
import { seenBy } from '../runs/visibility';

const PATIENCE_MS = 2000;

/** Leaves them out while execution is down or slow: that is when people need to read and pause. */
export async function withRunTotals(
  services: Services,
  caller: Caller,
  automations: Definition[],
): Promise<Definition[]> {
  try {
    const request = { ...seenBy(caller), ids: automations.map(({ id }) => id) };
    const totals = await services.ask(totalRuns, request, PATIENCE_MS);
    return automations.map((automation, index) => ({ ...automation, ...totals[index] }));
  } catch (error) {
    if (error instanceof Unavailable) return automations;
    throw error;
  }
}
