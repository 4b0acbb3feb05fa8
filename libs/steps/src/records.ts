import type { Entity, JsonObject } from '@playbus/contracts';

/** An entity as flows read it: its properties are flat, and also under `properties`. */
export function flowRecord(entity: Entity): JsonObject {
  const { id, profileSlug, title, description, properties, createdAt, updatedAt } = entity;
  return {
    // A property of the same name takes the place of these three.
    type: profileSlug,
    description,
    preview: description,
    ...properties,
    id,
    profileSlug,
    title,
    properties,
    createdAt,
    updatedAt,
    changedAt: entity.changedAt ?? {},
  };
}

export function foundRecords(entities: Entity[]): JsonObject {
  return { entities: entities.map(flowRecord), count: entities.length };
}

export const FOUND = { entities: 'The records.', count: 'How many there are.' };

const LONG_AGO = '2000-01-01T00:00:00.000Z';

export function mockEntity(known: Partial<Entity> = {}): Entity {
  return {
    id: known.id ?? 'mock',
    workspaceId: 'mock',
    profileSlug: known.profileSlug ?? 'note',
    title: known.title ?? 'Mock',
    description: known.description ?? null,
    properties: known.properties ?? {},
    version: 1,
    createdAt: LONG_AGO,
    updatedAt: LONG_AGO,
  };
}
