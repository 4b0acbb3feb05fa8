// What steps ask of the entities service, beside creating and updating an entity.
import type { Json, JsonObject } from '../json';
import type { Entity } from '../messages/entities';
import { defineVerb } from '../request';

/** A role that an entity plays. Synap calls it a facet. */
export interface Facet {
  id: string;
  entityId: string;
  slug: string;
  status: string;
  properties: JsonObject;
  contextEntityId: string | null;
}

export interface Relation {
  id: string;
  type: string;
  sourceEntityId: string;
  targetEntityId: string;
  metadata: JsonObject;
}

/** Refuses an id that does not exist. */
export const lookUpEntity = defineVerb<{ id: string }, Entity & { facets: Facet[] }>(
  'entities',
  'entity.look_up',
  'read',
);

export interface EntityQuery {
  /** Singular or plural, in any letter case. */
  kind: string;
  /** A closed filter tree of `@playbus/expressions`: it reads nothing but the record. */
  filter?: Json;
  /** A column or a property each. Ties, and a query without it, go by age: oldest first. */
  sort?: { field: string; direction: 'asc' | 'desc' }[];
  /** Without it: every match, or a refusal when there are more than `limits.items`. */
  limit?: number;
}

export const queryEntities = defineVerb<EntityQuery, { entities: Entity[] }>(
  'entities',
  'entity.query',
  'read',
);

export interface RelatedQuery {
  entityId: string;
  direction: 'outbound' | 'inbound' | 'both';
  relationTypes?: string[];
  /** The related entity has all of these property values. */
  propertyEquals?: JsonObject;
  /** The related entity has at least one of these property values. */
  propertyAnyEquals?: JsonObject;
  excludeEntityId?: string;
  /** Of entities. Without it: all, or a refusal when there are more than `limits.items`. */
  limit?: number;
}

/** Each entity once, with the relations that lead to them. Refuses an unknown `entityId`. */
export const queryRelated = defineVerb<RelatedQuery, { entities: Entity[]; relations: Relation[] }>(
  'entities',
  'entity.related',
  'read',
);

export interface NewFacet {
  entityId: string;
  slug: string;
  /** Defaults to `active`. */
  status?: string;
  properties?: JsonObject;
  contextEntityId?: string;
}

/** With `created: false`, the entity already had that role, and nothing changed. */
export const attachFacet = defineVerb<NewFacet, { created: boolean; facet: Facet }>(
  'entities',
  'entity_facet.attach',
  'write',
);

/** Either `facetId`, or `entityId` with `slug`. */
export interface FacetReference {
  facetId?: string;
  entityId?: string;
  slug?: string;
}

export interface FacetChange extends FacetReference {
  status?: string;
  /** Merged into the role's properties. */
  properties?: JsonObject;
}

export const updateFacet = defineVerb<FacetChange, Facet>(
  'entities',
  'entity_facet.update',
  'write',
);

/** `facetId` is null when there was no such role to detach. */
export const detachFacet = defineVerb<FacetReference, { facetId: string | null }>(
  'entities',
  'entity_facet.detach',
  'write',
);

export interface NewRelation {
  sourceEntityId: string;
  targetEntityId: string;
  type: string;
  metadata?: JsonObject;
  /** Creates nothing if one of this type already leads from the source to the target. */
  dedupe: boolean;
}

/** With `created: false`, the relation is the one that `dedupe` found. */
export const createRelation = defineVerb<NewRelation, { created: boolean; relation: Relation }>(
  'entities',
  'relation.create',
  'write',
);
