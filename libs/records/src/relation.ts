import type {
  Action,
  JsonObject,
  Limits,
  NewEvent,
  NewRelation,
  Refusal,
  Relation,
} from '@playbus/contracts';
import type { Decision } from '@playbus/event-store';
import { checkContent, checkName } from './checks';
import { recordEvent, type Versioned } from './record';

export type RelationState = Relation & Versioned;

function eventData({ id, type, sourceEntityId, targetEntityId, metadata }: Relation): JsonObject {
  return { relationId: id, relationType: type, sourceEntityId, targetEntityId, metadata };
}

export function decideRelate(
  { workspaceId, key, args }: Action<NewRelation>,
  time: string,
  limits: Limits,
): Decision<RelationState> | Refusal {
  const { type, sourceEntityId, targetEntityId, metadata = {} } = args;
  const after = {
    id: key,
    workspaceId,
    type,
    sourceEntityId,
    targetEntityId,
    metadata,
    version: 1,
    createdAt: time,
    updatedAt: time,
  };
  const refusal = checkName('type', type) ?? checkContent('relation', { metadata }, limits);
  return (
    refusal ?? {
      events: [recordEvent('relation', 'create', { after }, eventData(after))],
      result: after,
    }
  );
}

export function relationDeleted(before: RelationState): NewEvent {
  return recordEvent('relation', 'delete', { before }, eventData(before));
}
