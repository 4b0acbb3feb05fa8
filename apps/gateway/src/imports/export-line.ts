import {
  eventId,
  type JsonObject,
  type LoggedEvent,
  type RecordChange,
  WEBHOOK_RECEIVED,
} from '@playbus/contracts';

/** An event as a line that an import reads. Playbus's other own events have none. */
export function exportLine(event: LoggedEvent): JsonObject | undefined {
  const { stream, time, type, subjectId, data = {} } = event;
  const id = eventId(event);
  if (stream.startsWith('entity:'))
    return { id, time, entity: version(event.detail as RecordChange) };
  if (id === `${stream}:${event.version}` && type !== WEBHOOK_RECEIVED) return undefined;
  return { id, time, type, ...(subjectId !== undefined && { subjectId }), data };
}

/** The whole entity, so that an export can begin in the middle of its life. */
function version({ before, after }: RecordChange): JsonObject {
  if (!after) return { id: before?.id ?? null, deleted: true };
  const { id, profileSlug, title, description, properties } = after;
  const gone = Object.keys(before?.properties ?? {}).filter(
    (name) => !Object.hasOwn(properties, name),
  );
  return {
    id,
    profileSlug,
    title,
    ...((description ?? before?.description) && { description: description ?? '' }),
    properties,
    ...(gone.length > 0 && { removeProperties: gone }),
  };
}
