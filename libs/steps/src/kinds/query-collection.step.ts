import { type Entity, type EntityQuery, type Json, queryEntities } from '@playbus/contracts';
import { type ClosedFilter, references } from '@playbus/expressions';
import { z } from 'zod';
import { findRecords, type FoundActions, foundActions, readKind } from '../action-log';
import { done } from '../decision';
import { defineStep } from '../define-step';
import { filter } from '../fields/expressions';
import { optional } from '../fields/field';
import { count, identifier, names, typed } from '../fields/values';
import { FOUND, foundRecords } from '../records';

const SORT_KEY = /^\s*[^\s,]+(?:\s+(?:asc|desc))?\s*$/i;

const sortSchema = z
  .union([z.string(), z.array(z.string())])
  .transform((given) => [given].flat().flatMap((keys) => keys.split(',')))
  .refine((keys) => keys.every((key) => SORT_KEY.test(key)));

function sortKey(key: string): NonNullable<EntityQuery['sort']>[number] {
  const [field = '', direction] = key.trim().split(/\s+/);
  return { field, direction: direction?.toLowerCase() === 'desc' ? 'desc' : 'asc' };
}

/** What the filter reads stays too, because a later step may pair records by it. */
function narrowed(entities: Entity[], fields: string[], closed: Json | undefined): Entity[] {
  const tested = closed ? references((closed as unknown as ClosedFilter).tree) : [];
  const kept = new Set([...fields, ...tested.flatMap(({ path }) => path.slice(0, 2))]);
  return entities.map((entity) => ({
    ...entity,
    properties: Object.fromEntries(
      Object.entries(entity.properties).filter(([name]) => kept.has(name)),
    ),
  }));
}

export const queryCollection = defineStep({
  type: 'query_collection',
  summary: 'Find records. Later steps read them all as `step1.deals`, or each as `step1.deal`.',
  fields: {
    collection: readKind(
      identifier('The kind, singular or plural. `AgentAction` is the action log.'),
    ),
    filter: optional(filter('What they must match.')),
    sort: optional(
      typed(
        sortSchema,
        'fields to sort by, such as "amount desc, title"',
        'Default: the oldest first.',
      ),
    ),
    limit: optional(count('At most this many. Default: every match.')),
    fields: optional(names('Keep only these properties, and those that the filter reads.')),
  },
  finds: 'collection',
  output: FOUND,
  performs: queryEntities,
  plan: ({ collection: kind, filter, sort, limit }) =>
    findRecords({ kind, filter, sort: sort?.map(sortKey), limit }),
  finish: (found: { entities: Entity[] } | FoundActions, { fields, filter }) =>
    'actions' in found
      ? foundActions(found)
      : done(foundRecords(fields ? narrowed(found.entities, fields, filter) : found.entities)),
  mock: () => ({ entities: [] }),
});
