import { type Entity, queryRelated, type Relation } from '@playbus/contracts';
import { done, perform } from '../decision';
import { defineStep } from '../define-step';
import { optional } from '../fields/field';
import { choice, count, identifier, names, object } from '../fields/values';
import { FOUND, foundRecords } from '../records';

export const relatedEntities = defineStep({
  type: 'related_entities',
  summary: 'Find the entities that one entity has a relation with.',
  fields: {
    entityId: identifier('The entity.'),
    direction: optional(choice(['outbound', 'inbound', 'both'], 'Default: both.')),
    relationTypes: optional(names('Follow only relations of these types.')),
    propertyEquals: optional(object('They have all of these property values.')),
    propertyAnyEquals: optional(object('They have at least one of these property values.')),
    excludeEntityId: optional(identifier('Leave this one out.')),
    limit: optional(count('At most this many. Default: all.')),
  },
  output: { ...FOUND, relations: 'The relations that lead to them.' },
  // An editor writes an empty list for a field that was not filled in.
  respell: ({ relationTypes: types, ...rest }) =>
    types === undefined || (Array.isArray(types) && types.length === 0)
      ? rest
      : { ...rest, relationTypes: types },
  performs: queryRelated,
  plan: (input) => perform(queryRelated, { ...input, direction: input.direction ?? 'both' }),
  finish: ({ entities, relations }: { entities: Entity[]; relations: Relation[] }) =>
    done({ ...foundRecords(entities), relations: relations.map((relation) => ({ ...relation })) }),
  mock: () => ({ entities: [], relations: [] }),
});
