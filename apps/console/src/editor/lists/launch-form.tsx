import { Button, Stack } from '@mantine/core';
import { Proposed } from '@playbus/client';
import type { Json, JsonObject, LaunchAnswer } from '@playbus/contracts';
import { type FormEvent, type ReactNode, useState } from 'react';
import { RecordPicker } from '../../records/record-picker';
import { client } from '../../session/client';
import { Failure } from '../../ui/states';
import { useAction } from '../../ui/use-action';
import { pathOf, type Runnable } from '../editing/stored';
import { YamlControl } from '../forms/value-field';
import { valueAt } from '../source/paths';
import { StartingValues } from '../trials/starting-values';

interface LaunchFormProps {
  definition: Runnable;
  action: string;
  isTest?: boolean;
  /** The run starts only if this resolves to true. */
  ask?(): Promise<boolean>;
  onStarted(runId: string): void;
}

/** Starts a saved definition by hand. */
export function LaunchForm({
  definition,
  action,
  isTest,
  ask,
  onStarted,
}: LaunchFormProps): ReactNode {
  const document = definition as JsonObject;
  const [params, setParams] = useState<JsonObject>({});
  const [payload, setPayload] = useState<Json>();
  const [subjectId, setSubjectId] = useState('');
  const subject = valueAt(document, ['subjectProfile', 'profileSlug']);
  const launch = useAction(
    async () => {
      const path = pathOf(definition);
      if (definition.kind === 'automation')
        return (await client.post<{ runId: string }>(`${path}/trigger`, { payload, test: isTest }))
          .runId;
      const body = { params, subjectId: subjectId || undefined, test: isTest };
      const { status, message, run } = await client.post<LaunchAnswer>(`${path}/run`, body);
      if (status === 'blocked' || status === 'skipped') throw new Error(message);
      return run.id;
    },
    { quiet: true, refresh: ['runs'], onSuccess: onStarted },
  );
  const submit = async (event: FormEvent): Promise<void> => {
    event.preventDefault();
    if ((await ask?.()) ?? true) launch.mutate();
  };
  return (
    <form onSubmit={submit}>
      <Stack gap="sm">
        {definition.kind === 'playbook' ? (
          <StartingValues document={document} values={params} onChange={setParams} />
        ) : (
          <YamlControl
            frame={{ label: 'Payload', description: 'Its steps read this as trigger.payload.' }}
            value={payload}
            onChange={setPayload}
          />
        )}
        {subject && (
          <RecordPicker
            label="Record"
            description={`The ${String(subject)} that it is about.`}
            kind={String(subject)}
            value={subjectId}
            onChange={(id) => setSubjectId(id as string)}
          />
        )}
        {launch.error && !(launch.error instanceof Proposed) && <Failure error={launch.error} />}
        <Button type="submit" loading={launch.isPending}>
          {action}
        </Button>
      </Stack>
    </form>
  );
}
