import { Anchor, Group, Text } from '@mantine/core';
import { Proposed } from '@playbus/client';
import { type Button, type Entity, type JsonObject, stringifyJson } from '@playbus/contracts';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { client } from '../session/client';
import { Note } from '../tasks/parts';
import { type Field, task, type Task } from '../tasks/task';
import { TaskButton } from '../tasks/task-buttons';
import { inWords } from '../ui/in-words';
import { messageOf } from '../ui/states';
import { StatusBadge } from '../ui/status-badge';
import { valueWords } from './properties';
import { RecordPicker } from './record-picker';

export type Chosen = Pick<Entity, 'id' | 'title'>;

interface Outcome {
  about: string;
  status: string;
  message?: string;
  path?: string;
  insist?: Task;
}

/** Keeps the fields of params apart from the form's own. */
const PARAM = 'param ';

/** Each is sent as text, which the server reads as the declared type. */
function paramField(
  param: Button['params'][number] & { description?: string; secure?: boolean },
): Field {
  const { name, type, label = inWords(name), description, secure, required } = param;
  const options = type === 'boolean' ? ['yes', 'no'] : param.options?.map(String);
  return {
    name: PARAM + name,
    label,
    description,
    type: secure ? 'password' : options ? 'choice' : 'text',
    options: options && [...new Set(options)],
    required: required && param.default === undefined,
    placeholder: secure ? undefined : valueWords(param.default),
    control: type === 'entity' ? (control): ReactNode => <RecordPicker {...control} /> : undefined,
  };
}

function wordsFor(records: Chosen[]): string | undefined {
  return records.length > 1 ? `${records.length} records` : records[0]?.title;
}

async function start(
  button: Button,
  records: Chosen[],
  params: JsonObject,
  force?: true,
): Promise<Outcome> {
  const only = records.length === 1 ? records[0] : undefined;
  const about = wordsFor(records) ?? button.name;
  if (button.kind === 'automation') {
    const { runId } = await client.automations.trigger(button.id, { entityId: only?.id ?? null });
    return { about, status: 'running', path: `/runs/${runId}` };
  }
  const launch = { params, subjectId: only?.id, selectedIds: records.map(({ id }) => id), force };
  const { status, message, run } = await client.playbooks.run(button.id, launch);
  const insist = task({
    label: 'Run anyway',
    perform: () => start(button, records, params, true),
    leadsTo: ({ path }) => path,
  });
  const outcome = { about, status, path: `/runs/${run.id}` };
  if (status === 'running') return outcome;
  return { ...outcome, message, insist: status === 'skipped' ? insist : undefined };
}

/** Once one has started, a refusal is that record's outcome: sending the form again would repeat the rest. */
async function startEach(
  button: Button,
  records: Chosen[],
  params: JsonObject,
): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const record of records) {
    const refused = (error: unknown): Outcome => {
      const about = record.title;
      if (error instanceof Proposed)
        return { about, status: 'proposed', path: `/inbox/${error.answer.proposalId}` };
      if (outcomes.length === 0) throw error;
      return { about, status: 'failed', message: messageOf(error) };
    };
    outcomes.push(await start(button, [record], params).catch(refused));
  }
  return outcomes;
}

function outcomeRow({ about, status, message, path, insist }: Outcome, index: number): ReactNode {
  return (
    <Group key={index} wrap="nowrap" justify="space-between" align="flex-start">
      <Text component="div" size="sm" miw={0} flex={1}>
        {path ? (
          <Anchor component={Link} to={path} inherit>
            {about}
          </Anchor>
        ) : (
          about
        )}
        <Note>{message}</Note>
        {insist && <TaskButton task={insist} size="compact-xs" mt={4} />}
      </Text>
      <StatusBadge status={status === 'running' ? 'started' : status} />
    </Group>
  );
}

/** A playbook that is about one subject, and reads no selection, would do nothing with a list. */
export async function wantsRunForEach({ id }: Button): Promise<boolean> {
  const playbook = await client.playbooks.get(id);
  return Boolean(playbook.subjectProfile) && !stringifyJson(playbook).includes('selected_ids');
}

export function launch(button: Button, records: Chosen[], isForEach = false): Task {
  const isMany = records.length > 1;
  const about = wordsFor(records);
  // An automation takes no starting values.
  const asked = button.params.filter(
    ({ type }) => button.kind === 'playbook' && type !== 'document',
  );
  const each: Field = {
    name: 'each',
    label: 'A run for each record',
    description: 'Otherwise one run gets them all.',
    type: 'switch',
  };
  return task<Record<string, string | boolean>, Outcome[]>({
    label: button.label,
    action: 'Run',
    note: `Runs "${button.name}"${about ? ` on ${isMany ? about : `"${about}"`}` : ''}.`,
    fields: [...asked.map(paramField), ...(isMany ? [each] : [])],
    initial: { each: isForEach },
    perform: async (values) => {
      const params = Object.fromEntries(
        Object.entries(values)
          .filter(([name, value]) => name.startsWith(PARAM) && value !== '')
          .map(([name, value]) => [name.slice(PARAM.length), value]),
      );
      return values.each
        ? startEach(button, records, params)
        : [await start(button, records, params)];
    },
    refresh: ['runs'],
    leadsTo: ([first, ...others]) =>
      others.length === 0 && first?.status === 'running' ? first.path : undefined,
    reveal: (outcomes) => outcomes.map(outcomeRow),
  });
}
