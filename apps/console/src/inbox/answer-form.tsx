import { Button, FileButton, Group, PasswordInput, Stack, Text, TextInput } from '@mantine/core';
import type { Question, Run } from '@playbus/contracts';
import { IconUpload } from '@tabler/icons-react';
import { type ReactNode, useRef, useState } from 'react';
import { useClient } from '../session/client';
import { useAction } from '../ui/use-action';

const HINTS = new Map([
  ['email', 'An email address'],
  ['number', 'A number'],
  ['date', 'A date, such as 14 March'],
  ['datetime', 'A day and a time, such as tomorrow at 3pm'],
  ['document', 'Type what is asked for'],
]);

interface Asking {
  question: Question;
  autoFocus?: boolean;
  /** Leaves out why the last answer was refused, for a conversation that shows that itself. */
  hideProblem?: boolean;
}

interface AnswerFormProps extends Asking {
  runId: string;
  /** Called unless the answer was refused. */
  onAnswered?(run: Run): void;
}

interface QuestionFormProps extends Asking {
  isPending?: boolean;
  /** `clear` empties the box. */
  onAnswer(text: string, clear: () => void): void;
  /** Without it, a document can only be typed. */
  onFile?(file: File, clear: () => void): void;
}

/** Answers one question of a run. Give it the question's id as its key. */
export function AnswerForm({ runId, onAnswered, ...asking }: AnswerFormProps): ReactNode {
  const { id, secure } = asking.question;
  const { runs } = useClient();
  const isRefusedIn = (run: Run): boolean =>
    run.questions.some((open) => open.id === id && open.problem);
  const answer = useAction(
    (given: string | File) =>
      typeof given === 'string' ? runs.answer(runId, given, id) : runs.upload(runId, given, id),
    {
      refresh: ['questions', 'runs'],
      onSuccess: (run) => {
        if (!isRefusedIn(run)) onAnswered?.(run);
      },
    },
  );
  const send = (given: string | File, clear: () => void): void =>
    answer.mutate(given, { onSuccess: (run) => (secure || !isRefusedIn(run)) && clear() });
  return <QuestionForm {...asking} isPending={answer.isPending} onAnswer={send} onFile={send} />;
}

/** Takes an answer as a choice, text, a password or a file. */
export function QuestionForm(props: QuestionFormProps): ReactNode {
  const { question, autoFocus, hideProblem, isPending, onAnswer, onFile } = props;
  const { type, secure, problem } = question;
  const [typed, setTyped] = useState('');
  const clear = (): void => setTyped('');
  const resetPicker = useRef<() => void>(null);
  const upload = (file: File | null): void => {
    if (file) onFile?.(file, clear);
    // So that the same file can be picked again after a refusal.
    resetPicker.current?.();
  };
  const choices = secure ? [] : (question.options ?? (type === 'boolean' ? ['Yes', 'No'] : []));
  const Input = secure ? PasswordInput : TextInput;
  return (
    <Stack
      component="form"
      gap="xs"
      onSubmit={(event) => {
        event.preventDefault();
        if (typed.trim() && !isPending) onAnswer(typed, clear);
      }}
    >
      {choices.length > 0 && (
        <Group gap="xs" role="group" aria-label="Choices">
          {choices.map((choice, index) => (
            <Button
              key={index}
              variant="light"
              maw="100%"
              disabled={isPending}
              onClick={() => onAnswer(String(choice), clear)}
            >
              {choice}
            </Button>
          ))}
        </Group>
      )}
      {type === 'document' && onFile && (
        <FileButton resetRef={resetPicker} onChange={upload}>
          {(picker) => (
            <Button
              {...picker}
              variant="light"
              loading={isPending}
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
          <Button type="submit" loading={isPending}>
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
