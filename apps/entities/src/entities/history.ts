import {
  type ById,
  type EntityRevision,
  INVALID_CURSOR,
  type LoggedEvent,
  notFound,
  type Page,
  type PageRequest,
  type Refusal,
} from '@playbus/contracts';
import { type EventLog, jsonBytes, toEventView } from '@playbus/event-store';
import { streamOf } from '@playbus/records';

/** Events are read this many at a time, so that a page of large ones ends before it fills memory. */
const AT_A_TIME = 10;

/** One page of an entity's events, newest first. The cursor is the version to go on from. */
export async function readHistory(
  log: EventLog,
  { workspaceId, id, limit, cursor }: PageRequest & ById,
  maxBytes: number,
): Promise<Page<EntityRevision> | Refusal> {
  const stream = streamOf('entity', id);
  const total = (await log.last(workspaceId, stream))?.version;
  if (total === undefined) return notFound('entity', id);
  let next = Number(cursor ?? total);
  if (!Number.isInteger(next) || next < 1 || next > total) return INVALID_CURSOR;
  const items: EntityRevision[] = [];
  let bytes = 0;
  while (next > 0 && items.length < limit && bytes < maxBytes) {
    const versions = Array.from(
      { length: Math.min(AT_A_TIME, next, limit - items.length) },
      () => next--,
    );
    const events = await Promise.all(
      versions.map((version) => log.find(workspaceId, { stream, version })),
    );
    for (const event of events as LoggedEvent[]) {
      items.push({ ...toEventView(event), version: event.version });
      bytes += jsonBytes(event.data);
    }
  }
  return { items, total, nextCursor: next > 0 ? String(next) : null };
}
