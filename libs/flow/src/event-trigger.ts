import type { Entity, JsonObject } from '@playbus/contracts';
import { flowRecord } from '@playbus/steps';

/** What a flow reads as `trigger` when an event has started it. The payload alone has no entity's dates. */
export function eventTrigger(payload: JsonObject, record?: Entity): JsonObject {
  if (record) return { payload, record: flowRecord(record) };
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
