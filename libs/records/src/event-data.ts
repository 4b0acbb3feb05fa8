import { type Entity, type Json, type JsonObject, ownValue, sameJson } from '@playbus/contracts';

// With a `properties` key, expressions would take the data for an entity and look for fields there.
const RESERVED = [
  'profileSlug',
  'title',
  'changedKeys',
  'changed',
  'previous',
  'properties',
  'shadowed',
];

/** Properties lie flat, except that one whose name the event needs goes under `shadowed`. */
export function flatten({ profileSlug, title, description, properties }: Entity): JsonObject {
  const isReserved = ([name]: [string, Json]): boolean =>
    RESERVED.includes(name) || (name === 'description' && description !== null);
  const entries = Object.entries(properties);
  const shadowed = entries.filter(isReserved);
  return {
    profileSlug,
    title,
    ...(description !== null && { description }),
    ...(shadowed.length === 0
      ? properties
      : {
          ...Object.fromEntries(entries.filter((entry) => !isReserved(entry))),
          shadowed: Object.fromEntries(shadowed),
        }),
  };
}

export function differingKeys(before: JsonObject, after: JsonObject): string[] {
  const keys = new Set([...Object.keys(after), ...Object.keys(before)]);
  return [...keys].filter((key) => !sameJson(ownValue(before, key), ownValue(after, key)));
}

interface Difference {
  changedKeys: string[];
  changed: JsonObject;
  previous: JsonObject;
}

function difference(before: JsonObject, after: JsonObject): Difference {
  const changedKeys = differingKeys(before, after);
  return {
    changedKeys,
    changed: Object.fromEntries(changedKeys.map((key) => [key, true])),
    previous: Object.fromEntries(changedKeys.map((key) => [key, ownValue(before, key) ?? null])),
  };
}

/** The whole new state, and for each changed field the same path under `changed` and `previous`. */
export function updateData(before: Entity, after: Entity): JsonObject {
  const state = flatten(after);
  const { shadowed: shadowedBefore = {}, ...flatBefore } = flatten(before);
  const { shadowed: shadowedAfter = {}, ...flatAfter } = state;
  const { changedKeys, changed, previous } = difference(flatBefore, flatAfter);
  const shadowed = difference(shadowedBefore as JsonObject, shadowedAfter as JsonObject);
  if (shadowed.changedKeys.length > 0) {
    changedKeys.push(...shadowed.changedKeys.map((name) => `shadowed.${name}`));
    changed.shadowed = shadowed.changed;
    previous.shadowed = shadowed.previous;
  }
  return { ...state, changedKeys, changed, previous };
}
