import type { JsonObject } from '../json';
import { defineVerb } from '../request';

export interface Entity {
  id: string;
  workspaceId: string;
  profileSlug: string;
  title: string;
  description: string | null;
  properties: JsonObject;
  version: number;
  createdAt: string;
  updatedAt: string;
}

export interface NewEntity {
  /** Defaults to the action's key. */
  id?: string;
  profileSlug: string;
  title: string;
  description?: string;
  properties?: JsonObject;
  /** Creates nothing if an entity of this kind has the same value for this property. */
  dedupeBy?: string;
}

export interface EntityChange {
  id: string;
  title?: string;
  description?: string;
  /** Merged into the entity's properties. */
  properties?: JsonObject;
}

/** With `created: false`, the entity is the one that `dedupeBy` found. */
export const createEntity = defineVerb<NewEntity, { created: boolean; entity: Entity }>(
  'entities',
  'entity.create',
  'write',
);

export const updateEntity = defineVerb<EntityChange, Entity>('entities', 'entity.update', 'write');
