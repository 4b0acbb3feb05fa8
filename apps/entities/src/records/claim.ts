import type { NewEvent } from '@playbus/contracts';
import { derivedId, type EventLog } from '@playbus/event-store';

/** Names something of which a create wants to be sure that there is none yet. */
export function claimStream(...parts: string[]): string {
  return `claim:${derivedId(...parts)}`;
}

/**
 * Call this before looking for a duplicate, and commit its event with the creation. Of two writers
 * that both found none, only one gets the version; the other looks again, and finds the first's.
 */
export async function nextClaim(
  log: EventLog,
  workspaceId: string,
  stream: string,
): Promise<NewEvent> {
  const last = await log.last(workspaceId, stream);
  return { stream, version: (last?.version ?? 0) + 1, type: 'entity.claimed' };
}
