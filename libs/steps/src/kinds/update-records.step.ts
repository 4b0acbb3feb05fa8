import { type Entity, type JsonObject, queryEntities, updateEntity } from '@playbus/contracts';
import { writtenKind } from '../action-log';
import { done, fail, perform } from '../decision';
import { defineStep } from '../define-step';
import { filter } from '../fields/expressions';
import { naming } from '../fields/field';
import { identifier, object } from '../fields/values';
import { flowRecord, mockEntity } from '../records';

const updateRecord = defineStep({
  type: 'entity_update',
  summary: 'Update one of the records.',
  fields: {
    entityId: identifier('The record.'),
    set: object(
      'The new values, which can read `record`. `title` is the title; the rest are properties.',
    ),
  },
  respell: (source) => ({ ...source, entityId: '{{ record.id }}' }),
  performs: updateEntity,
  plan({ entityId: id, set: { title, ...properties } }) {
    if (typeof title === 'object') return fail('wrong_type', 'A title must be text.');
    return perform(updateEntity, {
      id,
      title: title === undefined ? title : `${title}`,
      properties,
    });
  },
  finish: ({ id }: Entity) => done({ status: 'updated', entityId: id }),
  mock: ({ entityId }) => mockEntity({ id: entityId }),
});

export const updateRecords = defineStep({
  type: 'update_records',
  summary: 'Update every record that matches. Each update is an action of its own.',
  fields: {
    collection: writtenKind(naming('entityKind', identifier('The kind, singular or plural.'))),
    filter: filter('What they must match. `true` matches all.'),
  },
  each: updateRecord,
  output: { ids: 'The records that matched.', count: 'How many there were.' },
  performs: queryEntities,
  plan: ({ collection: kind, filter }) => perform(queryEntities, { kind, filter }),
  finish: ({ entities }: { entities: Entity[] }) => ({
    type: 'repeat',
    items: entities.map(flowRecord),
  }),
  gather(items) {
    const ids = items.flat().flatMap(({ output }) => (output as JsonObject).entityId ?? []);
    return { ids, count: ids.length };
  },
  mock: () => ({ entities: [] }),
});
