import { Alert, Button, Card, Group, Stack, Text } from '@mantine/core';
import type { CheckedPath } from '@playbus/contracts';
import type { ReactNode } from 'react';
import { client } from '../../session/client';
import { Failure } from '../../ui/states';
import { StatusBadge } from '../../ui/status-badge';
import { useAction } from '../../ui/use-action';
import { useEditor } from '../editing/editor';
import { ProblemList } from '../panels/problem-list';
import { Lines } from './lines';

export function CheckPanel(): ReactNode {
  const { text } = useEditor();
  const check = useAction((source: string) => client.trials.check({ source }), { quiet: true });
  const { paths = [], problems = [], exhaustive } = check.data ?? {};
  return (
    <Stack gap="sm">
      <Text size="sm" c="dimmed">
        Walks every path through the text in the editor, with made-up results. Nothing is really
        done.
      </Text>
      <Button loading={check.isPending} onClick={() => check.mutate(text)}>
        Check every path
      </Button>
      {check.error && <Failure error={check.error} />}
      {check.data && check.variables !== text && (
        <Alert color="yellow" py="xs">
          You have edited since this check.
        </Alert>
      )}
      {check.data && (
        <Text size="sm" fw={600} role="status">
          {counted(paths.length, 'path')}, {counted(problems.length, 'problem')}
          {!exhaustive &&
            paths.length > 0 &&
            '. There are more, but each branch is on one of these.'}
        </Text>
      )}
      <ProblemList problems={problems} />
      {paths.map((path, index) => (
        <Path key={index} path={path} number={index + 1} />
      ))}
    </Stack>
  );
}

function counted(count: number, noun: string): string {
  return `${count === 0 ? 'no' : count} ${noun}${count === 1 ? '' : 's'}`;
}

function Path({ path, number }: { path: CheckedPath; number: number }): ReactNode {
  const { choices, steps, sees, status, error, unlikely } = path;
  return (
    <Card padding="sm">
      <Stack gap={6}>
        <Group justify="space-between">
          <Text size="sm" fw={600}>
            Path {number}
            {unlikely && ' (unlikely)'}
          </Text>
          <StatusBadge status={status === 'running' ? 'repeats' : status} />
        </Group>
        <Text size="xs" c="dimmed" ff="monospace">
          {steps
            .map(({ nodeId }) => {
              const taken = choices.find((choice) => choice.nodeId === nodeId)?.taken;
              return taken ? `${nodeId} (${taken})` : nodeId;
            })
            .join(' → ')}
        </Text>
        <Lines lines={sees} error={error} />
      </Stack>
    </Card>
  );
}
