import { Badge, Card, Group, Text } from '@mantine/core';
import type { Simulation, SimulationFigures } from '@playbus/contracts';
import type { ReactNode } from 'react';
import classes from './simulations.module.css';
import { averageWords } from './words';

interface Figure {
  label: string;
  count(figures: SimulationFigures): number;
  note(figures: SimulationFigures): string;
  mocked?: keyof SimulationFigures['restsOnMocks'];
}

function runWords({ runs }: SimulationFigures): string {
  const total = Object.values(runs).reduce((sum, count) => sum + count, 0);
  const failed = runs.failed ? `, ${runs.failed.toLocaleString()} failed` : '';
  return `${total.toLocaleString()} ${total === 1 ? 'run' : 'runs'}${failed}`;
}

const FIGURES: Figure[] = [
  { label: 'Fires', count: ({ fires }) => fires, note: runWords, mocked: 'fires' },
  {
    label: 'Drafts',
    count: ({ draftCount }) => draftCount,
    note: () => 'Messages to approve',
    mocked: 'drafts',
  },
  {
    label: 'All approvals',
    count: ({ workload }) => workload.total,
    note: ({ workload }) => averageWords(workload.averagePerDay),
  },
  {
    label: 'Other actions',
    count: ({ actionCount }) => actionCount,
    note: ({ actions }) => actions.map(({ verb }) => verb).join(', ') || 'Apart from reads',
    mocked: 'actions',
  },
  {
    label: 'Blocked',
    count: ({ blocked }) => blocked,
    note: () => 'Stopped by guardrails',
    mocked: 'blocked',
  },
];

export function Figures({ simulation }: { simulation: Simulation }): ReactNode {
  const { comparison, restsOnMocks, status } = simulation;
  const before = status === 'completed' ? comparison?.before : undefined;
  return (
    <div className={classes.figures}>
      {FIGURES.map(({ label, count, note, mocked }) => {
        const onMocks = mocked ? restsOnMocks[mocked] : 0;
        const change = before ? count(simulation) - count(before) : 0;
        return (
          <Card key={label} role="group" aria-label={label} py="sm">
            <Text size="sm" fw={500} c="dimmed">
              {label}
            </Text>
            <Group gap="xs" align="baseline">
              <Text fz={28} fw={600} lh={1.35}>
                {count(simulation).toLocaleString()}
              </Text>
              {before && change !== 0 && (
                <Text size="xs" fw={500} c="var(--mantine-color-anchor)">
                  {change > 0 ? '+' : '−'}
                  {Math.abs(change).toLocaleString()}, from {count(before).toLocaleString()}
                </Text>
              )}
            </Group>
            <Text size="xs" c="dimmed" truncate title={note(simulation)}>
              {note(simulation)}
            </Text>
            {onMocks > 0 && (
              <Badge color="violet" mt={6}>
                {onMocks.toLocaleString()} {onMocks === 1 ? 'rests' : 'rest'} on a mock
              </Badge>
            )}
          </Card>
        );
      })}
    </div>
  );
}
