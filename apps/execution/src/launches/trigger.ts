import type { Entity, JsonObject } from '@playbus/contracts';
import { flowRecord } from '@playbus/steps';

/** What a flow reads as `trigger` when an event has started it. */
export function eventTrigger(payload: JsonObject): JsonObject {
  if (!(payload.eventType as string).startsWith('entity.')) return { payload };
  const {
    profileSlug,
    title,
    description,
    shadowed: displaced,
    ...rest
  } = payload.data as JsonObject;
  const { changedKeys: _keys, changed: _changed, previous: _previous, ...flat } = rest;
  const properties = { ...flat, ...(displaced as JsonObject | undefined) };
  const entity = {
    id: payload.subjectId,
    profileSlug,
    title,
    description: description ?? null,
    properties,
  };
  return { payload, record: flowRecord(entity as Entity) };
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
