import { type NewEvent, Refusal } from '@playbus/contracts';
import {
  facetDetached,
  type FacetState,
  relationDeleted,
  type RelationState,
} from '@playbus/records';
import { FACETS } from '../facets/facet.table';
import type { RecordReader } from '../records/record-reader';
import { selectRelations } from '../relations/select-relations';

/**
 * The events that end what cannot outlast an entity: its relations, its roles, and others' roles
 * in its context. If one is added after this look, the foreign key makes the deletion conflict.
 */
export async function endDependants(
  records: RecordReader,
  workspaceId: string,
  entityId: string,
): Promise<NewEvent[] | Refusal> {
  const [relations, facets] = await Promise.all([
    records.all<RelationState>(selectRelations({ workspaceId, entityId })),
    records.all<FacetState>({
      from: FACETS,
      workspaceId,
      where: ({ bind }) => [`${bind(entityId)} IN (record.entity_id, record.context_entity_id)`],
    }),
  ]);
  if (relations instanceof Refusal || facets instanceof Refusal) {
    const message = `The entity "${entityId}" has more relations or roles than can be deleted with it (PLAYBUS_MAX_ITEMS, PLAYBUS_MAX_OUTPUT_BYTES). Delete some of them first.`;
    return new Refusal('conflict', 'too_many_dependants', message);
  }
  return [...relations.map(relationDeleted), ...facets.map(facetDetached)];
}
