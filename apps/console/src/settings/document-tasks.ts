import type { Definition, Json, JsonObject } from '@playbus/contracts';
import { client } from '../session/client';
import { fromPairs, type Pair, toPairs } from '../tasks/pairs';
import { task, type Task } from '../tasks/task';
import type { DocumentField, DocumentKind } from './document-kinds';

export type Plural = DocumentKind['plural'] | 'capabilities';
type Values = Record<string, unknown>;

const refresh = ['definitions'];

function keyOf({ name, alias }: DocumentField, definition?: Definition): string {
  return alias && definition?.[alias] !== undefined ? alias : name;
}

export function valueOf(field: DocumentField, definition: Definition): Json | undefined {
  return definition[keyOf(field, definition)] as Json | undefined;
}

/** An emptied field is null, which removes it. */
function toJson({ type }: DocumentField, value: unknown): Json {
  if (type === 'pairs') return fromPairs(value as Pair[]);
  return (value as string | string[] | undefined)?.length ? (value as Json) : null;
}

/** Creates one or, given a `definition`, saves only the fields that were touched. */
export function saveDocument(kind: DocumentKind, definition?: Definition): Task {
  const { plural, noun } = kind;
  const fields: DocumentField[] = [
    { name: 'name', label: 'Name', required: true },
    { name: 'description', label: 'Description' },
    ...kind.fields,
  ];
  const initial = Object.fromEntries(
    fields.map((field) => {
      const value = definition && valueOf(field, definition);
      return [field.name, field.type === 'pairs' ? toPairs((value ?? {}) as JsonObject) : value];
    }),
  );
  return task<Values, Definition>({
    label: definition ? 'Edit' : `New ${noun}`,
    title: definition && `Edit ${definition.name}`,
    action: definition ? 'Save' : 'Create',
    fields,
    initial,
    perform: (values) => {
      const entries = fields
        .filter(({ name }) => !definition || values[name] !== initial[name])
        .map((field) => [keyOf(field, definition), toJson(field, values[field.name])]);
      const routes = client.documents(plural);
      return definition
        ? routes.update(definition, Object.fromEntries(entries) as JsonObject)
        : routes.create(
            Object.fromEntries(entries.filter(([, value]) => value !== null)) as JsonObject,
          );
    },
    done: 'Saved.',
    refresh,
    leadsTo: ({ id }) => (definition ? undefined : `/settings/${plural}/${id}`),
  });
}

export function statusTasks(plural: Plural, definition: Definition): Task[] {
  const to = (status: string): Pick<Task, 'perform' | 'refresh'> => ({
    perform: () => client.documents(plural).update(definition, { status }),
    refresh,
  });
  if (definition.status === 'archived') return [];
  const toggle =
    definition.status === 'active'
      ? { label: 'Pause', ...to('paused') }
      : { label: 'Activate', ...to('active') };
  const archive = {
    label: 'Archive',
    title: `Archive "${definition.name}"?`,
    note: 'This is final. Flows that rely on it stop working, and its name is free again.',
    danger: true,
    done: 'Archived.',
    leadsTo: (): string => `/settings/${plural}`,
    ...to('archived'),
  };
  return plural === 'agents' ? [toggle, archive] : [archive];
}

export function restoreVersion(plural: Plural, definition: Definition, version: number): Task {
  return {
    label: 'Restore',
    title: `Restore version ${version}?`,
    note: `Its content is saved as version ${definition.version + 1}.`,
    perform: () => client.documents(plural).restore(definition, version),
    done: 'Restored.',
    refresh,
  };
}
