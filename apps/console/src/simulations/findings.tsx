import { Alert, Card, Code, Group, Text, Title } from '@mantine/core';
import { counted, type HotSpot, type Simulation } from '@playbus/contracts';
import { IconFlame } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import classes from './simulations.module.css';
import { Some } from './some';
import { guardrailWords } from './words';

export function HotSpots({ spots }: { spots: HotSpot[] }): ReactNode {
  if (spots.length === 0) return null;
  return (
    <Alert
      color="red"
      bg="color-mix(in srgb, var(--mantine-color-red-6) 11%, var(--mantine-color-body))"
      radius="lg"
      py="sm"
      title={counted(spots.length, 'hot spot')}
      icon={<IconFlame size={18} aria-hidden />}
    >
      <Some items={spots}>{({ message }) => message}</Some>
    </Alert>
  );
}

function Finding({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <Card component="section" aria-label={title} flex="1 1 auto">
      <Title order={2} mb="xs">
        {title}
      </Title>
      {children}
    </Card>
  );
}

function Counted({ count, children }: { count: string; children: ReactNode }): ReactNode {
  return (
    <Group gap="sm" wrap="nowrap" align="baseline">
      <Text component="div" size="sm" flex={1} miw={0}>
        {children}
      </Text>
      <Text size="sm" fw={600} flex="none">
        {count}
      </Text>
    </Group>
  );
}

export function Guardrails({ guardrails }: Pick<Simulation, 'guardrails'>): ReactNode {
  return (
    <Finding title="Guardrails">
      <Some items={guardrails} none="None would have stopped anything.">
        {({ guardrail, stops, count, example }) => (
          <>
            <Counted count={counted(count, stops === 'runs' ? 'run' : 'action')}>
              <Text span inherit fw={500} title={guardrail}>
                {guardrailWords(guardrail)}
              </Text>
            </Counted>
            <Text size="xs" c="dimmed" lineClamp={2} title={example}>
              {example}
            </Text>
          </>
        )}
      </Some>
    </Finding>
  );
}

/** What went wrong, what was made up, and what was assumed. */
export function Caveats({ simulation }: { simulation: Simulation }): ReactNode {
  const { failures, mocks, problems, definition } = simulation;
  if (failures.length + mocks.length + problems.length === 0) return null;
  return (
    <div className={classes.caveats}>
      {failures.length > 0 && (
        <Finding title="Runs that would have failed">
          <Some items={failures}>
            {({ error, count }) => <Counted count={counted(count, 'run')}>{error}</Counted>}
          </Some>
        </Finding>
      )}
      {mocks.length > 0 && (
        <Finding title="Mocked steps">
          <Text size="xs" c="dimmed" mb="xs">
            Their results were made up, so what came after them may differ for real.
          </Text>
          <Some items={mocks}>
            {({ definitionName, nodeId, verb, count }) => (
              <Counted count={counted(count, 'call')}>
                {nodeId} {definitionName !== definition.name && `of ${definitionName} `}
                <Code>{verb}</Code>
              </Counted>
            )}
          </Some>
        </Finding>
      )}
      {problems.length > 0 && (
        <Finding title="Warnings and assumptions">
          <Some items={problems}>{({ message, hint }) => `${message} ${hint ?? ''}`}</Some>
        </Finding>
      )}
    </div>
  );
}
