import { Button, Stack, Text } from '@mantine/core';
import type { Run, Utterance } from '@playbus/contracts';
import { type ReactNode, useState } from 'react';
import { AnswerForm } from '../inbox/answer-form';
import { Fields, Part, Verbatim } from '../inbox/fields';
import { useNames } from '../inbox/use-names';
import { hasRole, useMe } from '../session/me';

const SPEAKERS: Record<Utterance['kind'], string> = {
  question: 'Asked',
  answer: 'Answer',
  refusal: 'Refused',
  timeout: 'Timed out',
  say: 'Said',
  end: 'Ended',
};

const LINES_AT_FIRST = 50;

export function Conversation({ title, lines }: { title: string; lines: Utterance[] }): ReactNode {
  const [most, setMost] = useState(LINES_AT_FIRST);
  if (lines.length === 0) return null;
  return (
    <Part title={title}>
      <Fields of={lines.slice(0, most).map(({ kind, text }) => [SPEAKERS[kind], text])} />
      {lines.length > most && (
        <Button variant="subtle" size="compact-xs" onClick={() => setMost(most * 4)}>
          Show more of {lines.length.toLocaleString()}
        </Button>
      )}
    </Part>
  );
}

/** The question that an answer goes to, with a form for whoever may answer. */
export function OpenQuestions({ run: { id, question } }: { run: Run }): ReactNode {
  const me = useMe();
  const nameOf = useNames();
  if (!question) return null;
  const mayAnswer = question.userId === me.user.id || hasRole(me, 'admin');
  return (
    <Stack gap="xs">
      <Text size="xs" c="dimmed">
        The run waits for an answer from {nameOf(question.userId)}.
      </Text>
      <Verbatim>{question.text}</Verbatim>
      {mayAnswer && <AnswerForm key={question.id} runId={id} question={question} />}
    </Stack>
  );
}
