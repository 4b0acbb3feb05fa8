import { Anchor, Card, Group, Stack, Switch, Text } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { IconHelpCircle } from '@tabler/icons-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'react-router';
import { useClient } from '../session/client';
import { hasRole, useMe } from '../session/me';
import { RelativeTime } from '../ui/relative-time';
import { Empty } from '../ui/states';
import { usePaged } from '../ui/use-paged';
import { AnswerForm } from './answer-form';
import { CardList } from './card-list';
import { Verbatim } from './fields';
import { useNames } from './use-names';

export function Questions(): ReactNode {
  const { questions } = useClient();
  const nameOf = useNames();
  const [isAll, setAll] = useState(false);
  const paged = usePaged(
    ['questions', 'inbox', isAll],
    (paging) => questions.list({ ...paging, for: isAll ? 'anyone' : 'me' }),
    20,
  );
  return (
    <CardList
      paged={paged}
      tools={
        hasRole(useMe(), 'admin') && (
          <Switch label="Show everyone’s" mt={4} checked={isAll} onChange={() => setAll(!isAll)} />
        )
      }
      empty={
        <Empty icon={IconHelpCircle} title="No questions for you">
          When a playbook stops to ask you something, you can answer it here.
        </Empty>
      }
    >
      {(question) => (
        <Card key={`${question.runId} ${question.id}`} component="article">
          <Stack gap="xs">
            <Group gap="xs" justify="space-between">
              <Anchor component={Link} to={`/runs/${question.runId}`} size="xs">
                {question.name}
              </Anchor>
              <Text size="xs" c="dimmed">
                Asked {nameOf(question.userId)} <RelativeTime time={question.askedAt} />
                {question.expiresAt && (
                  <>
                    {' · closes '}
                    <RelativeTime time={question.expiresAt} />
                  </>
                )}
              </Text>
            </Group>
            <Text component="div" fw={500}>
              <Verbatim>{question.text}</Verbatim>
            </Text>
            <AnswerForm
              runId={question.runId}
              question={question}
              onAnswered={() =>
                notifications.show({ color: 'green', role: 'status', message: 'Answered.' })
              }
            />
          </Stack>
        </Card>
      )}
    </CardList>
  );
}
