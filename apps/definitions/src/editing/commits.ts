import { type NewEvent, TRIGGER_SET_STREAM } from '@playbus/contracts';
import type { EventLog } from '@playbus/event-store';
import { eventsOf, type Outcome } from './revise';

/** Saves in a workspace take turns, since most of them want the next version of its trigger set. */
export const CONTENDS = 'definitions';

export async function eventsToCommit(
  log: EventLog,
  workspaceId: string,
  outcomes: Outcome[],
): Promise<NewEvent[]> {
  const last = await log.last(workspaceId, TRIGGER_SET_STREAM);
  return eventsOf(outcomes, last?.version ?? 0);
}
