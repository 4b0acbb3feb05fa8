import { createRelation } from '@playbus/contracts';
import { done, perform, skip } from '../decision';
import { defineStep } from '../define-step';
import { optional } from '../fields/field';
import { flag, identifier, object } from '../fields/values';

export const relationCreate = defineStep({
  type: 'relation_create',
  summary: 'Relate one entity to another.',
  isOutput: true,
  fields: {
    fromEntityId: identifier('The source.'),
    toEntityId: identifier('The target.'),
    relationType: identifier('The type of relation.'),
    metadata: optional(object('Kept with the relation.')),
    dedupe: optional(flag('Skip the step if they are so related already. Default: true.')),
  },
  output: {
    status: '`created` or `skipped`.',
    relationId: 'The relation.',
    reason: '`duplicate`, if skipped.',
  },
  performs: createRelation,
  plan: ({ fromEntityId, toEntityId, relationType: type, metadata, dedupe = true }) =>
    perform(createRelation, {
      sourceEntityId: fromEntityId,
      targetEntityId: toEntityId,
      type,
      metadata,
      dedupe,
    }),
  finish: ({ created, relation }: { created: boolean; relation: { id: string } }) =>
    created
      ? done({ status: 'created', relationId: relation.id })
      : skip({ status: 'skipped', reason: 'duplicate', relationId: relation.id }),
  mock: () => ({ created: true, relation: { id: 'mock' } }),
});
