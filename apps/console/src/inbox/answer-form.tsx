import { Button, FileButton, Group, PasswordInput, Stack, Text, TextInput } from '@mantine/core';
import type { Question, Run } from '@playbus/contracts';
import { IconUpload } from '@tabler/icons-react';
import { type ReactNode, useState } from 'react';
import { useClient } from '../session/client';
import { useAction } from '../ui/use-action';

const HINTS = new Map([
  ['email', 'An email address'],
  ['number', 'A number'],
  ['date', 'A date, such as 14 March'],
  ['datetime', 'A day and a time, such as tomorrow at 3pm'],
  ['document', 'Or type what is asked for'],
]);

interface AnswerFormProps {
  runId: string;
  question: Question;
  autoFocus?: boolean;
  /** Leaves out why the last answer was refused, for a conversation that shows that itself. */
  hideProblem?: boolean;
  /** Called unless the answer was refused. */
  onAnswered?(run: Run): void;
}

/** Answers one question by a choice, text, a password or a file. Give it the question's id as its key. */
export function AnswerForm(props: AnswerFormProps): ReactNode {
  const { runId, question, autoFocus, hideProblem, onAnswered } = props;
  const { id, type, secure, problem } = question;
  const { runs } = useClient();
  const [typed, setTyped] = useState('');
  const answer = useAction(
    (given: string | File) =>
      typeof given === 'string' ? runs.answer(runId, given, id) : runs.upload(runId, given, id),
    {
      refresh: ['questions', 'runs'],
      onSuccess: (run) => {
        const isRefused = run.questions.some((open) => open.id === id && open.problem);
        if (secure || !isRefused) setTyped('');
        if (!isRefused) onAnswered?.(run);
      },
    },
  );
  const choices = secure ? [] : (question.options ?? (type === 'boolean' ? ['Yes', 'No'] : []));
  const Input = secure ? PasswordInput : TextInput;
  return (
    <Stack
      component="form"
      gap="xs"
      onSubmit={(event) => {
        event.preventDefault();
        if (typed.trim() && !answer.isPending) answer.mutate(typed);
      }}
    >
      {choices.length > 0 && (
        <Group gap="xs" role="group" aria-label="Choices">
          {choices.map((choice, index) => (
            <Button
              key={index}
              variant="light"
              maw="100%"
              disabled={answer.isPending}
              onClick={() => answer.mutate(String(choice))}
            >
              {choice}
            </Button>
          ))}
        </Group>
      )}
      {type === 'document' && (
        // The key lets the same file be picked again after a refusal.
        <FileButton key={answer.submittedAt} onChange={(file) => file && answer.mutate(file)}>
          {(picker) => (
            <Button
              {...picker}
              variant="light"
              loading={answer.isPending}
              leftSection={<IconUpload size={16} aria-hidden />}
              style={{ alignSelf: 'flex-start' }}
            >
              Upload a file
            </Button>
          )}
        </FileButton>
      )}
      {choices.length === 0 && (
        <Group gap="xs" wrap="nowrap">
          <Input
            flex={1}
            aria-label="Your answer"
            placeholder={secure ? 'Stays hidden' : (HINTS.get(type) ?? 'Your answer')}
            autoComplete="off"
            autoFocus={autoFocus}
            value={typed}
            onChange={(event) => setTyped(event.currentTarget.value)}
          />
          <Button type="submit" loading={answer.isPending}>
            Answer
          </Button>
        </Group>
      )}
      {problem && !hideProblem && (
        <Text size="sm" c="var(--mantine-color-error)" role="alert">
          {problem}
        </Text>
      )}
    </Stack>
  );
}
