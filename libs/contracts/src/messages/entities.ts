import type { EventView } from '../event';
import type { JsonObject } from '../json';
import {
  type ById,
  defineRequest,
  defineVerb,
  type InWorkspace,
  type Page,
  type PageRequest,
} from '../request';

export interface Entity {
  id: string;
  workspaceId: string;
  profileSlug: string;
  title: string;
  description: string | null;
  properties: JsonObject;
  /** When each field last changed, for those that have since the entity was created. */
  changedAt?: Record<string, string>;
  /** Who created it. */
  userId?: string | null;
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
  /** Names of properties to take away. */
  removeProperties?: string[];
  /** Fields and properties, each with the value that it must still have. Null stands for none. */
  expected?: JsonObject;
}

/** What became of one item of a batch of changes. */
export interface BatchVerdict {
  id: string;
  verdict: 'execute' | 'propose' | 'deny' | 'skip';
  code?: string;
  reason?: string;
  proposalId?: string;
}

export interface BatchOutcome {
  /** In the order of the request. */
  items: BatchVerdict[];
  /** The ids of the entities that were written. */
  applied: string[];
  validated?: true;
}

/** With `created: false`, the entity is the one that `dedupeBy` found. */
export const createEntity = defineVerb<NewEntity, { created: boolean; entity: Entity }>(
  'entities',
  'entity.create',
  'write',
);

export const updateEntity = defineVerb<EntityChange, Entity>('entities', 'entity.update', 'write');

/** Also deletes the entity's relations and roles. */
export const deleteEntity = defineVerb<{ id: string }, { id: string }>(
  'entities',
  'entity.delete',
  'delete',
);

export interface AsOf {
  /** Reads what was there at this moment, in ISO 8601. */
  asOf?: string;
}

export const findEntity = defineRequest<ById & AsOf, Entity>('entities', 'entity.find');

export interface EntityFilter extends AsOf {
  /** Singular or plural, in any letter case. */
  profileSlug?: string;
  /** An expression, or a filter object as JSON. */
  filter?: string;
  /** Text that the title or the description contains. */
  q?: string;
}

export const listEntities = defineRequest<PageRequest & EntityFilter, Page<Entity>>(
  'entities',
  'entity.list',
);

export interface EntityRevision extends EventView {
  version: number;
}

/** Newest first. A deleted entity keeps its history. */
export const listEntityHistory = defineRequest<PageRequest & ById, Page<EntityRevision>>(
  'entities',
  'entity.history',
);

/** A `profileSlug` for each kind that has entities in the workspace. */
export const listKinds = defineRequest<InWorkspace, string[]>('entities', 'kind.list');

export interface KindCount {
  profileSlug: string;
  /** Counting stops at 10,000, and then `hasMore` is true. */
  count: number;
  hasMore: boolean;
  lastCreatedAt: string;
}

/** In the order of their names. */
export const countKinds = defineRequest<PageRequest, Page<KindCount>>('entities', 'kind.count');
