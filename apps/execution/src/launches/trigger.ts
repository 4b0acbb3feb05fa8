import type { Entity, JsonObject } from '@playbus/contracts';

/** What a flow reads as `trigger` when an event has started it. */
export function eventTrigger(payload: JsonObject): JsonObject {
  if (!(payload.eventType as string).startsWith('entity.')) return { payload };
  const {
    profileSlug,
    title,
    description,
    properties: displaced,
    ...rest
  } = payload.data as JsonObject;
  const { changedKeys: _keys, changed: _changed, previous: _previous, ...flat } = rest;
  const properties = { ...flat, ...(displaced as JsonObject | undefined) };
  const record = {
    id: payload.subjectId,
    profileSlug,
    title,
    description: description ?? null,
    properties,
  };
  return { payload, record: { ...properties, ...record } as JsonObject };
}

/** The same for a playbook that a person or a step has started. */
export function playbookTrigger(
  params: JsonObject,
  subjectId: string | undefined,
  subject: Entity | undefined,
): JsonObject {
  const payload = subjectId === undefined ? params : { ...params, subjectId };
  return subject ? { payload, record: flowRecord(subject) } : { payload };
}
