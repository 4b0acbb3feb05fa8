import { Button, Stack, TextInput } from '@mantine/core';
import { Proposed } from '@playbus/client';
import type { Json, JsonObject } from '@playbus/contracts';
import { type FormEvent, type ReactNode, useState } from 'react';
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
      const [verb, body] =
        definition.kind === 'playbook'
          ? ['run', { params, subjectId: subjectId.trim() || undefined }]
          : ['trigger', { payload }];
      const path = `${pathOf(definition)}/${verb}`;
      const { runId, message } = await client.post<{ runId?: string; message?: string }>(path, {
        ...body,
        test: isTest,
      });
      if (!runId) throw new Error(message);
      return runId;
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
          <TextInput
            label="Record"
            description={`The ID of the ${String(subject)} that it is about.`}
            value={subjectId}
            onChange={(event) => setSubjectId(event.currentTarget.value)}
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
