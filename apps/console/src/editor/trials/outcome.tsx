import { Accordion, Card, Divider, Group, Stack, Text } from '@mantine/core';
import type { DryAction, Run } from '@playbus/contracts';
import { type ReactNode, useState } from 'react';
import { JsonView } from '../../ui/json-view';
import { StatusBadge } from '../../ui/status-badge';
import { Lines } from './lines';

const DECISIONS = {
  allow: 'would be done',
  propose: 'would wait for approval',
  deny: 'would be blocked',
};
const MOST_STEPS = 200;

interface OutcomeProps {
  run: Pick<Run, 'status' | 'message' | 'error' | 'steps' | 'conversation'>;
  actions?: DryAction[];
  /** Goes under the conversation. */
  children?: ReactNode;
}

export function Outcome({ run, actions = [], children }: OutcomeProps): ReactNode {
  const { status, message, error, steps, conversation } = run;
  const [opened, setOpened] = useState<string | null>(null);
  const isSaid = message === null || conversation.some(({ text }) => text === message);
  return (
    <Stack gap="sm" role="region" aria-label="Outcome">
      <Divider />
      <Group justify="space-between" role="status">
        <Text size="sm" fw={600}>
          Outcome
        </Text>
        <StatusBadge status={status} />
      </Group>
      <Lines
        lines={isSaid ? conversation : [...conversation, { kind: 'message', text: message }]}
        error={error}
      />
      {children}
      {actions.slice(0, MOST_STEPS).map(({ verb, decision, recipients, reason }, index) => (
        <Card key={index} padding="xs" fz="sm">
          <span>
            <code>{verb}</code> {recipients.length > 0 && `to ${recipients.join(', ')} `}
            {DECISIONS[decision]}.
          </span>
          <Text size="xs" c="dimmed">
            {reason}
          </Text>
        </Card>
      ))}
      <Accordion
        value={opened}
        onChange={setOpened}
        styles={{
          content: { padding: '0 0 12px' },
          control: { paddingInline: 4 },
          label: { paddingBlock: 8 },
        }}
      >
        {steps.slice(0, MOST_STEPS).map((step, index) => (
          <Accordion.Item key={index} value={String(index)}>
            <Accordion.Control>
              <Group component="span" justify="space-between" pr="xs" fz="xs">
                <code>{step.nodeId}</code>
                <StatusBadge status={step.status} />
              </Group>
            </Accordion.Control>
            <Accordion.Panel>
              {opened === String(index) && (
                <JsonView
                  value={{ input: step.input, output: step.output, error: step.error ?? undefined }}
                />
              )}
            </Accordion.Panel>
          </Accordion.Item>
        ))}
      </Accordion>
      {steps.length > MOST_STEPS && (
        <Text size="xs" c="dimmed">
          The first {MOST_STEPS} of {steps.length} steps.
        </Text>
      )}
    </Stack>
  );
}
