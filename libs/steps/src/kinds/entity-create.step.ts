import { createEntity, type Entity } from '@playbus/contracts';
import { writtenKind } from '../action-log';
import { done, perform, skip } from '../decision';
import { defineStep } from '../define-step';
import { optional } from '../fields/field';
import { identifier, object, text } from '../fields/values';
import { mockEntity } from '../records';

export const entityCreate = defineStep({
  type: 'entity_create',
  summary: 'Create an entity.',
  isOutput: true,
  fields: {
    profileSlug: optional(writtenKind(identifier('Its kind. Default: note.'))),
    title: text('Its title.'),
    description: optional(text('Its description.')),
    properties: optional(object('Its properties.')),
    systemData: optional(object('Kept as the property `systemData`.')),
    dedupeBy: optional(
      identifier(
        'A property. The step is skipped if that is empty, or an entity of the kind has the same value.',
      ),
    ),
  },
  aliases: { name: 'title', body: 'description' },
  output: {
    status: '`created` or `skipped`.',
    entityId: 'The entity, or the one that was there already.',
    title: 'Its title.',
    reason: 'Why it was skipped.',
  },
  performs: createEntity,
  plan({ profileSlug = 'note', title, description, properties: own = {}, systemData, dedupeBy }) {
    const properties = systemData ? { ...own, systemData } : own;
    if (dedupeBy && (!Object.hasOwn(properties, dedupeBy) || (properties[dedupeBy] ?? '') === '')) {
      return skip({ status: 'skipped', reason: `The property "${dedupeBy}" is empty.` });
    }
    return perform(createEntity, { profileSlug, title, description, properties, dedupeBy });
  },
  finish: ({ created, entity: { id: entityId, title } }: { created: boolean; entity: Entity }) =>
    created
      ? done({ status: 'created', entityId, title })
      : skip({ status: 'skipped', reason: 'duplicate', entityId, title }),
  mock: (input) => ({ created: true, entity: mockEntity(input) }),
});
