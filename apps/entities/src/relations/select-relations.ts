import {
  type InWorkspace,
  type RelatedQuery,
  type RelationFilter,
  stringifyJson,
} from '@playbus/contracts';
import { ENTITIES } from '../entities/entity.table';
import type { Selection } from '../records/record-reader';
import { type Parameters, rowsAt } from '../records/sql';
import { RELATIONS } from './relation.table';

type Ends = [near: string, far: string];

const OUTBOUND: Ends = ['source_entity_id', 'target_entity_id'];
const INBOUND: Ends = ['target_entity_id', 'source_entity_id'];
const WAYS = { outbound: [OUTBOUND], inbound: [INBOUND], both: [OUTBOUND, INBOUND] };

function ofTypes(alias: string, { relationTypes }: RelationFilter, { bind }: Parameters): string {
  return relationTypes ? `${alias}.type = ANY(${bind(relationTypes)})` : 'true';
}

/** With `farIds`, only the relations between `entityId` and one of those. */
export function selectRelations(
  filter: InWorkspace & RelationFilter,
  farIds?: string[],
): Selection {
  const { workspaceId, asOf, entityId, direction = 'both' } = filter;
  const where = (parameters: Parameters): string[] => {
    const types = ofTypes('record', filter, parameters);
    if (entityId === undefined) return [types];
    const nearId = parameters.bind(entityId);
    const among = farIds && parameters.bind(farIds);
    const ways = WAYS[direction].map(
      ([near, far]) =>
        `record.${near} = ${nearId}${among ? ` AND record.${far} = ANY(${among})` : ''}`,
    );
    return [types, ways.join(' OR ')];
  };
  return { from: RELATIONS, workspaceId, asOf, where };
}

export type RelatedFilter = InWorkspace & RelationFilter & Omit<RelatedQuery, 'direction'>;

/** The entities at the far end of an entity's relations, each once. */
export function selectRelated(filter: RelatedFilter): Selection {
  const { workspaceId, asOf, entityId, direction = 'both' } = filter;
  const { propertyEquals = {}, propertyAnyEquals = {}, excludeEntityId } = filter;
  const where = (parameters: Parameters): string[] => {
    const { bind } = parameters;
    const farIds = WAYS[direction].map(
      ([
        near,
        far,
      ]) => `SELECT relation.${far} FROM ${rowsAt(RELATIONS, asOf, parameters)} AS relation
        WHERE relation.workspace_id = ${bind(workspaceId)} AND relation.${near} = ${bind(entityId)}
        AND ${ofTypes('relation', filter, parameters)}`,
    );
    const has = ([name, value]: [string, unknown]): string =>
      `coalesce(record.properties -> ${bind(name)}::text, 'null') = ${bind(stringifyJson(value))}::jsonb`;
    const anyOf = Object.entries(propertyAnyEquals).map(has);
    return [
      `record.id IN (${farIds.join(' UNION ALL ')})`,
      ...Object.entries(propertyEquals).map(has),
      ...(anyOf.length > 0 ? [anyOf.join(' OR ')] : []),
      ...(excludeEntityId === undefined ? [] : [`record.id <> ${bind(excludeEntityId)}`]),
    ];
  };
  return { from: ENTITIES, workspaceId, asOf, where };
}
