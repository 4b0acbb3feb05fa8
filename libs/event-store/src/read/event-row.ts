import {
  type Actor,
  type Cause,
  eventId,
  type EventView,
  type JsonObject,
  type LoggedEvent,
} from '@playbus/contracts';

export const PUBLIC_COLUMNS = `position, workspace_id AS "workspaceId", stream, version, type,
  subject_id AS "subjectId", time, trigger_set AS "triggerSet", actor, cause, data`;

export const EVENT_COLUMNS = `${PUBLIC_COLUMNS}, detail`;

export interface EventRow extends Omit<LoggedEvent, 'subjectId' | 'time' | 'cause' | 'data'> {
  subjectId: string | null;
  time: Date;
  actor: Actor;
  cause: Cause | null;
  data: JsonObject | null;
}

export function toLoggedEvent<Detail>(row: EventRow): LoggedEvent<Detail> {
  return {
    position: row.position,
    workspaceId: row.workspaceId,
    stream: row.stream,
    version: row.version,
    type: row.type,
    triggerSet: row.triggerSet,
    actor: row.actor,
    subjectId: row.subjectId ?? undefined,
    time: row.time.toISOString(),
    cause: row.cause ?? undefined,
    data: row.data ?? undefined,
    detail: row.detail as Detail,
  };
}

export function toEventView(event: LoggedEvent): EventView {
  return {
    id: eventId(event),
    type: event.type,
    subjectId: event.subjectId ?? null,
    data: event.data ?? {},
    userId: event.actor.userId ?? null,
    timestamp: event.time,
    cause: event.cause,
    imported: event.actor.imported,
  };
}
