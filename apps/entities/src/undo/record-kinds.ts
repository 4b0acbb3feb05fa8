import type { Entity, NewEvent } from '@playbus/contracts';
import {
  entityDeleted,
  entityUpdated,
  facetDetached,
  type FacetState,
  facetUpdated,
  type Noun,
  recordEvent,
  relationDeleted,
  type RelationState,
  type Versioned,
} from '@playbus/records';

/** What undoing needs to know of entities, relations and roles. */
export interface RecordKind<State extends Versioned = Versioned> {
  noun: Noun;
  /** As users call it. */
  name: string;
  /** The action in the type of its first event. */
  creation: string;
  deleted(before: State): NewEvent;
  updated?(before: State, after: State): NewEvent;
  /** The entities without which it cannot exist. */
  needs(state: State): string[];
}

const ENTITY: RecordKind<Entity> = {
  noun: 'entity',
  name: 'entity',
  creation: 'create',
  deleted: entityDeleted,
  updated: entityUpdated,
  needs: () => [],
};

const RELATION: RecordKind<RelationState> = {
  noun: 'relation',
  name: 'relation',
  creation: 'create',
  deleted: relationDeleted,
  needs: ({ sourceEntityId, targetEntityId }) => [sourceEntityId, targetEntityId],
};

const ROLE: RecordKind<FacetState> = {
  noun: 'entity_facet',
  name: 'role',
  creation: 'attach',
  deleted: facetDetached,
  updated: facetUpdated,
  needs: ({ entityId, contextEntityId }) =>
    contextEntityId ? [entityId, contextEntityId] : [entityId],
};

export const RECORD_KINDS: Record<Noun, RecordKind> = {
  entity: ENTITY,
  relation: RELATION,
  entity_facet: ROLE,
};

/** A deleted record's return reads as a creation, whose data is that of a deletion. */
export function recreated(
  kind: RecordKind,
  state: Versioned,
  deletion: { version: number; time: string },
  time: string,
): NewEvent {
  const updatedAt = time > deletion.time ? time : deletion.time;
  const after = { ...state, version: deletion.version + 1, updatedAt };
  return recordEvent(kind.noun, kind.creation, { after }, kind.deleted(after).data ?? {});
}
