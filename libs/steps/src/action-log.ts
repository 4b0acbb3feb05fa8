// The action log, which flows can query as the collection `AgentAction`.
import {
  type EntityQuery,
  type Json,
  type JsonObject,
  queryActions,
  queryEntities,
} from '@playbus/contracts';
import { kindKey } from '@playbus/expressions';
import { type Decision, done, fail, perform } from './decision';
import { type Field, naming, type Reader, type Render } from './fields/field';

export type FoundActions = { actions: JsonObject[] };

function isActionLog(kind: Json): boolean {
  return typeof kind === 'string' && kindKey(kind).replace('_', '') === 'agentaction';
}

/** The kind that a query reads. */
export function readKind(field: Field<string>): Field<string> {
  const named = naming('entityKind', field);
  return {
    ...field,
    compile: (written, reader) => (isActionLog(written) ? field : named).compile(written, reader),
  };
}

/** The kind that a step writes to. */
export function writtenKind(field: Field<string>): Field<string> {
  return {
    ...field,
    compile(written: Json, reader: Reader): Render<string> {
      if (!isActionLog(written)) return field.compile(written, reader);
      const message = 'AgentAction is the action log, which steps can read and never write.';
      reader.report('read_only_kind', [], message);
      return () => '';
    },
  };
}

export function findRecords(query: EntityQuery & { kind: string }): Decision {
  if (!isActionLog(query.kind)) return perform(queryEntities, query);
  const { filter, limit, sort: [first, second] = [] } = query;
  if (second) return fail('invalid_field', 'AgentAction can be sorted by one field only.');
  const orderBy = first && { field: first.field, descending: first.direction === 'desc' };
  return perform(queryActions, { filter: filter as Json | undefined, orderBy, limit });
}

export function foundActions({ actions }: FoundActions): Decision {
  return done({ entities: actions, count: actions.length });
}
