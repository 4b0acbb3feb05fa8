import { Badge, Box, Button, Card, Group, Modal, Text, Title } from '@mantine/core';
import type { Grade, GradedCriterion, Session } from '@playbus/contracts';
import { IconCircleCheck, IconCircleDashed, IconCircleX } from '@tabler/icons-react';
import { type ReactNode, useState } from 'react';
import { useNames } from '../../inbox/use-names';
import { useClient } from '../../session/client';
import { RelativeTime } from '../../ui/relative-time';
import { useAction } from '../../ui/use-action';
import { Score } from '../score';
import { GradeForm } from './grade-form';

const MARKS = {
  passed: { Icon: IconCircleCheck, colour: 'green', word: 'Passed' },
  failed: { Icon: IconCircleX, colour: 'red', word: 'Failed' },
  ungraded: { Icon: IconCircleDashed, colour: 'gray', word: 'Not graded' },
};

function Source({ grade: { source, by, at } }: { grade: Grade }): ReactNode {
  const nameOf = useNames();
  const who = source === 'person' ? nameOf(by) : `the ${source} “${by}”`;
  return (
    <>
      by {who}, <RelativeTime time={at} />
    </>
  );
}

interface RowProps {
  criterion: GradedCriterion;
  stage?: string;
  onGrade(): void;
}

function Row({ criterion, stage, onGrade }: RowProps): ReactNode {
  const { statement, status, required, grade, waitsFor } = criterion;
  const { Icon, colour, word } = MARKS[status];
  return (
    <Group
      component="li"
      gap="sm"
      py="sm"
      wrap="nowrap"
      align="flex-start"
      style={{ borderTop: '1px solid var(--mantine-color-default-border)' }}
    >
      <Icon size={20} stroke={1.7} color={`var(--mantine-color-${colour}-text)`} aria-hidden />
      <Box flex={1} miw={0} style={{ overflowWrap: 'anywhere' }}>
        <Group gap={6}>
          <Text size="sm" fw={500}>
            {statement}
          </Text>
          {stage && <Badge variant="default">{stage}</Badge>}
          {!required && <Badge color="gray">Optional</Badge>}
        </Group>
        {grade?.reason && <Text size="sm">{grade.reason}</Text>}
        <Text size="xs" c="dimmed" mt={2}>
          {word}
          {grade ? <> {<Source grade={grade} />}</> : `. ${waitsFor}`}
        </Text>
      </Box>
      <Button size="xs" variant="default" aria-label={`Grade: ${statement}`} onClick={onGrade}>
        Grade
      </Button>
    </Group>
  );
}

export function Criteria({ session }: { session: Session }): ReactNode {
  const { id, criteria, stages } = session;
  const { sessions } = useClient();
  const [graded, setGraded] = useState<GradedCriterion>();
  const [opened, setOpened] = useState(false);
  const evaluate = useAction(() => sessions.evaluate(id), {
    refresh: ['sessions'],
    done: ({ recorded, skipped }) =>
      [`Graded ${recorded.length}.`, ...new Set(skipped.map(({ reason }) => reason))].join(' '),
  });
  return (
    <Card component="section" aria-label="Criteria" pb={4}>
      <Group gap="sm" mb="sm">
        <Title order={2}>Criteria</Title>
        <Score session={session} />
        {criteria.some(({ check }) => check.kind === 'capability' || check.kind === 'judge') && (
          <Button
            size="xs"
            variant="default"
            ml="auto"
            loading={evaluate.isPending}
            onClick={() => evaluate.mutate()}
          >
            Evaluate
          </Button>
        )}
      </Group>
      {criteria.length === 0 && (
        <Text size="sm" c="dimmed" mb="sm">
          Its playbook has none, so there is nothing to grade.
        </Text>
      )}
      <Box component="ul" m={0} p={0}>
        {criteria.map((criterion) => (
          <Row
            key={criterion.key}
            criterion={criterion}
            stage={stages.find(({ key }) => key === criterion.stageKey)?.name}
            onGrade={() => {
              setGraded(criterion);
              setOpened(true);
            }}
          />
        ))}
      </Box>
      <Modal opened={opened} onClose={() => setOpened(false)} title={graded?.statement} centered>
        {graded && (
          <GradeForm
            key={graded.key}
            session={session}
            criterion={graded}
            onDone={() => setOpened(false)}
          />
        )}
      </Modal>
    </Card>
  );
}
