// What the API asks about relations and roles, beside the verbs that it shares with steps.
import { defineRequest, defineVerb, type Page, type PageRequest } from '../request';
import type { Facet, RelatedQuery, Relation } from '../verbs/entities';
import type { AsOf, Entity } from './entities';

export const deleteRelation = defineVerb<{ id: string }, { id: string }>(
  'entities',
  'relation.delete',
  'delete',
);

export interface RelationFilter extends AsOf {
  entityId?: string;
  /** Seen from `entityId`. Defaults to `both`. */
  direction?: RelatedQuery['direction'];
  relationTypes?: string[];
}

export const listRelations = defineRequest<PageRequest & RelationFilter, Page<Relation>>(
  'entities',
  'relation.list',
);

/** A related entity, and the relations that lead to it. */
export interface Connection {
  entity: Entity;
  relations: Relation[];
}

export type ConnectionsRequest = PageRequest & RelationFilter & { entityId: string };

export const listConnections = defineRequest<ConnectionsRequest, Page<Connection>>(
  'entities',
  'relation.connections',
);

export const listFacets = defineRequest<PageRequest & AsOf & { entityId: string }, Page<Facet>>(
  'entities',
  'entity_facet.list',
);
