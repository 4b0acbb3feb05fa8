import { Button, Checkbox, Group, Stack, Textarea } from '@mantine/core';
import type { GradedCriterion, Session } from '@playbus/contracts';
import { type ReactNode, useState } from 'react';
import { useClient } from '../../session/client';
import { useAction } from '../../ui/use-action';

interface GradeFormProps {
  session: Session;
  criterion: GradedCriterion;
  onDone(): void;
}

export function GradeForm({
  session: { id, status },
  criterion,
  onDone,
}: GradeFormProps): ReactNode {
  const { key, check, grade: earlier } = criterion;
  const { sessions } = useClient();
  const [typed, setTyped] = useState('');
  const [isEvidence, setEvidence] = useState(false);
  // Evidence cannot change a person's grade.
  const evidenceKey = status === 'active' && earlier?.source !== 'person' && check.evidenceKey;
  const grade = useAction(
    (passed: boolean) => {
      const reason = typed.trim() || undefined;
      return evidenceKey && isEvidence
        ? sessions.postEvidence(id, { [evidenceKey]: { passed, detail: reason } })
        : sessions.grade(id, { key, passed, reason });
    },
    { refresh: ['sessions'], onSuccess: onDone },
  );
  const isSending = (passed: boolean): boolean => grade.isPending && grade.variables === passed;
  return (
    <Stack>
      <Textarea
        label="Reason"
        description="Optional. It is kept with the grade."
        autosize
        minRows={2}
        data-autofocus
        value={typed}
        onChange={(event) => setTyped(event.currentTarget.value)}
      />
      {evidenceKey && (
        <Checkbox
          label={`Post it as the evidence “${evidenceKey}”`}
          description="Later evidence then replaces it. Your own grade is changed only by a person."
          checked={isEvidence}
          onChange={() => setEvidence(!isEvidence)}
        />
      )}
      <Group gap="xs" grow>
        <Button variant="default" loading={isSending(false)} onClick={() => grade.mutate(false)}>
          Fail
        </Button>
        <Button loading={isSending(true)} onClick={() => grade.mutate(true)}>
          Pass
        </Button>
      </Group>
    </Stack>
  );
}
