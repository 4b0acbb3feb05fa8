import type { Entity, Json, Relation } from '@playbus/contracts';
import { client } from '../session/client';
import { readAll } from '../tasks/names';
import { changesBetween, fromPairs, offeredPair, toPairs } from '../tasks/pairs';
import { type Field, task, type Task } from '../tasks/task';
import { kindPath, recordPath } from './paths';
import { RecordPicker } from './record-picker';

const MOST_OFFERED = 12;
const refresh = ['entities'];

const KIND: Field = {
  name: 'kind',
  label: 'Kind',
  required: true,
  options: {
    queryKey: ['entities', 'kind names'],
    queryFn: async () =>
      (await readAll((paging) => client.entities.kinds(paging))).map((one) => one.profileSlug),
  },
};

const CONTENT: Field[] = [
  { name: 'title', label: 'Title', required: true },
  { name: 'description', label: 'Description', type: 'long' },
  { name: 'pairs', label: 'Properties', type: 'pairs' },
];

/** Offers a row for each of the kind's `usual` properties. */
export function createRecord(kind = '', usual = new Map<string, Json>()): Task {
  const pairs = [...usual].slice(0, MOST_OFFERED).map(([name, value]) => offeredPair(name, value));
  return task({
    label: 'New record',
    action: 'Create',
    fields: kind ? CONTENT : [{ ...KIND, description: 'A new name makes a new kind.' }, ...CONTENT],
    initial: { kind, title: '', description: '', pairs },
    perform: (values) =>
      client.entities.create({
        profileSlug: values.kind.trim(),
        title: values.title,
        description: values.description || undefined,
        properties: fromPairs(values.pairs),
      }),
    refresh,
    leadsTo: ({ id }) => recordPath(id),
  });
}

export function editRecord({ id, title, description, properties }: Entity): Task {
  const texts = { title, description: description ?? '' };
  return task({
    label: 'Edit',
    title: 'Edit the record',
    action: 'Save',
    fields: CONTENT,
    initial: { ...texts, pairs: toPairs(properties) },
    perform: ({ pairs, ...edited }) => {
      const { changed, removed } = changesBetween(properties, fromPairs(pairs));
      return client.entities.update({
        id,
        ...changesBetween(texts, edited).changed,
        properties: changed,
        removeProperties: removed.length > 0 ? removed : undefined,
      });
    },
    done: 'Saved.',
    refresh,
  });
}

export function deleteRecord({ id, title, profileSlug }: Entity): Task {
  return {
    label: 'Delete',
    title: 'Delete this record?',
    note: `"${title}" goes, with its relations and roles. Its history is kept.`,
    danger: true,
    perform: () => client.entities.remove(id),
    done: 'Deleted.',
    refresh,
    leadsTo: () => kindPath(profileSlug),
  };
}

export function relate({ id, title }: Entity): Task {
  return task({
    label: 'Add a relation',
    action: 'Add',
    note: `It leads from "${title}" to the record that you choose.`,
    initial: { type: '', kind: '', target: '' },
    fields: [
      { name: 'type', label: 'Relation', required: true, placeholder: 'belongs_to' },
      { ...KIND, type: 'choice', required: false, placeholder: 'Any' },
      {
        name: 'target',
        label: 'Record',
        required: true,
        control: (control, { kind }) => <RecordPicker {...control} kind={kind} />,
      },
    ],
    perform: ({ type, target }) =>
      client.entities.relate({ sourceEntityId: id, targetEntityId: target, type: type.trim() }),
    refresh,
  });
}

export function unrelate({ id, type }: Relation): Task {
  return {
    label: `Remove ${type}`,
    title: 'Remove this relation?',
    action: 'Remove',
    note: 'Both records stay.',
    danger: true,
    perform: () => client.entities.unrelate(id),
    refresh,
  };
}
