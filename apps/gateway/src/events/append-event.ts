import { type Origin, outsideEventKey } from '@playbus/contracts';
import type { EventLog } from '@playbus/event-store';
import type { OutsideEvent } from './event.dto';

export interface Receipt {
  id: string;
  duplicate: boolean;
}

/** Logs an event from outside under `id`, unless the workspace's log has that id already. */
export async function appendEvent(
  log: EventLog,
  { workspaceId, actor }: Origin,
  id: string,
  { type, subjectId, data = {}, attributes: detail }: OutsideEvent,
): Promise<Receipt> {
  const { stream, version } = outsideEventKey(id);
  const events = [{ stream, version, type, subjectId, data, detail }];
  return { id, duplicate: (await log.append({ workspaceId, actor, events })) === 'conflict' };
}
