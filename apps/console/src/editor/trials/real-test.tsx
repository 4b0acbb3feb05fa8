import {
  Alert,
  Anchor,
  Button,
  FileButton,
  Group,
  PasswordInput,
  Stack,
  TextInput,
} from '@mantine/core';
import type { Question } from '@playbus/contracts';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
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
  const answer = useAction(
    (given: string | File) =>
      typeof given === 'string'
        ? client.runs.answer(id, given, question?.id)
        : client.runs.upload(id, given, question?.id),
    { refresh: ['runs'] },
  );
  const cancel = useAction(() => client.runs.cancel(id), { refresh: ['runs'] });
  return (
    <Loaded query={query}>
      {(run) => (
        <Outcome run={run}>
          {question && (
            <QuestionForm
              key={question.id}
              question={question}
              onAnswer={answer.mutate}
              onFile={answer.mutate}
            />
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

interface QuestionFormProps {
  question: Question;
  onAnswer(text: string): void;
  onFile?(file: File): void;
}

export function QuestionForm({ question, onAnswer, onFile }: QuestionFormProps): ReactNode {
  const { type, options = type === 'boolean' ? ['Yes', 'No'] : [], secure } = question;
  const [typed, setTyped] = useState('');
  const Input = secure ? PasswordInput : TextInput;
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        if (typed) onAnswer(typed);
        setTyped('');
      }}
    >
      <Stack gap={6}>
        <Group gap={6} wrap="nowrap">
          <Input
            flex={1}
            aria-label="Your answer"
            placeholder="Your answer"
            autoComplete="off"
            autoFocus
            value={typed}
            onChange={(event) => setTyped(event.currentTarget.value)}
          />
          <Button type="submit" variant="default">
            Answer
          </Button>
        </Group>
        <Group gap={6}>
          {options.map((option) => (
            <Button key={option} size="xs" variant="light" onClick={() => onAnswer(String(option))}>
              {option}
            </Button>
          ))}
          {type === 'document' && onFile && (
            <FileButton onChange={(file) => file && onFile(file)}>
              {(props) => (
                <Button size="xs" variant="light" {...props}>
                  Upload a file
                </Button>
              )}
            </FileButton>
          )}
        </Group>
      </Stack>
    </form>
  );
}
