import { type Entity, queryEntities } from '@playbus/contracts';
import { findRecords, type FoundActions, foundActions, readKind } from '../action-log';
import { done } from '../decision';
import { defineStep } from '../define-step';
import { filter, filterObjectIn } from '../fields/expressions';
import { optional } from '../fields/field';
import { choice, count, identifier } from '../fields/values';
import { FOUND, foundRecords } from '../records';

export const query = defineStep({
  type: 'query',
  summary: 'Find entities of one kind.',
  fields: {
    profileSlug: readKind(identifier('The kind. A `profileSlug` in the filter replaces it.')),
    filter: optional(filter('What they must match.')),
    orderBy: optional(identifier('A field to sort by. Default: the oldest first.')),
    orderDir: optional(choice(['asc', 'desc'], 'Default: desc.')),
    limit: optional(count('At most this many. Default: every match.')),
    scope: optional(choice(['pod', 'workspace'], "Both mean this run's workspace.")),
  },
  finds: 'profileSlug',
  output: FOUND,
  respell(source) {
    const { profileSlug, ...rest } = filterObjectIn(source.filter) ?? {};
    return typeof profileSlug === 'string' ? { ...source, profileSlug, filter: rest } : source;
  },
  performs: queryEntities,
  plan({ profileSlug: kind, filter, orderBy, orderDir, limit }) {
    const field = orderBy ?? (orderDir && 'createdAt');
    const sort = field ? [{ field, direction: orderDir ?? 'desc' }] : undefined;
    return findRecords({ kind, filter, sort, limit });
  },
  finish: (found: { entities: Entity[] } | FoundActions) =>
    'actions' in found ? foundActions(found) : done(foundRecords(found.entities)),
  mock: () => ({ entities: [] }),
});
