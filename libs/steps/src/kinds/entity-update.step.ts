import { type Entity, updateEntity } from '@playbus/contracts';
import { done, perform } from '../decision';
import { defineStep } from '../define-step';
import { optional } from '../fields/field';
import { identifier, object, text } from '../fields/values';
import { mockEntity } from '../records';

export const entityUpdate = defineStep({
  type: 'entity_update',
  summary: 'Change an entity.',
  isOutput: true,
  fields: {
    entityId: identifier('The entity.'),
    title: optional(text('Its new title.')),
    description: optional(text('Its new description.')),
    properties: optional(object('Merged into its properties.')),
  },
  output: { status: '`updated`.', entityId: 'The entity.' },
  check({ title, description, properties }, report) {
    if ((title ?? description ?? properties) !== undefined) return;
    report(
      'missing_field',
      ['properties'],
      'An update needs "properties", "title" or "description".',
    );
  },
  performs: updateEntity,
  plan: ({ entityId: id, title, description, properties }) =>
    perform(updateEntity, { id, title, description, properties }),
  finish: ({ id }: Entity) => done({ status: 'updated', entityId: id }),
  mock: (input) => mockEntity({ ...input, id: input.entityId }),
});
