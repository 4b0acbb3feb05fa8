import { Alert, Anchor, Group } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { AnswerForm } from '../../inbox/answer-form';
import { client } from '../../session/client';
import { confirm } from '../../ui/confirm';
import { Loaded } from '../../ui/states';
import { useAction } from '../../ui/use-action';
import { useEditor } from '../editing/editor';
import { LaunchForm } from '../lists/launch-form';
import { Outcome } from './outcome';

const FOLLOW_MS = 1000;

export function RealTest(): ReactNode {
  const { definition, isDirty } = useEditor();
  const [runId, setRunId] = useState<string>();
  const warn = (): Promise<boolean> =>
    confirm({
      title: 'Run it for real?',
      message: 'Records will be changed, and messages and calls will go out, as in any other run.',
      action: 'Run for real',
      danger: true,
    });
  return (
    <>
      <Alert color="yellow" py="xs">
        Runs the saved version {definition.version} for real.
        {isDirty && ' Your unsaved changes are not in it.'}
      </Alert>
      <LaunchForm
        definition={definition}
        action="Start real test"
        isTest
        ask={warn}
        onStarted={setRunId}
      />
      {runId && <Following key={runId} id={runId} />}
    </>
  );
}

function Following({ id }: { id: string }): ReactNode {
  const query = useQuery({
    queryKey: ['runs', 'test', id],
    queryFn: () => client.runs.get(id),
    refetchInterval: ({ state }) => (state.data?.completedAt ? false : FOLLOW_MS),
  });
  const question = query.data?.question;
  const cancel = useAction(() => client.runs.cancel(id), { refresh: ['runs'] });
  return (
    <Loaded query={query}>
      {(run) => (
        <Outcome run={run}>
          {question && (
            <AnswerForm key={question.id} runId={id} question={question} autoFocus hideProblem />
          )}
          <Group gap="md">
            {run.steps.map(
              ({ status, proposalId }) =>
                status === 'waiting' &&
                proposalId && (
                  <Anchor key={proposalId} href={`/inbox/${proposalId}`} target="_blank" size="sm">
                    Decide in the inbox
                  </Anchor>
                ),
            )}
            <Anchor href={`/runs/${id}`} target="_blank" size="sm">
              Open in the Control Room
            </Anchor>
            {!run.completedAt && (
              <Anchor component="button" size="sm" c="red" onClick={() => cancel.mutate()}>
                Cancel the run
              </Anchor>
            )}
          </Group>
        </Outcome>
      )}
    </Loaded>
  );
}
