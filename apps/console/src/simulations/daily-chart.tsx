import '@mantine/charts/styles.css';
import { CompositeChart, type CompositeChartSeries } from '@mantine/charts';
import { Card, ColorSwatch, Group, Title } from '@mantine/core';
import type { Simulation } from '@playbus/contracts';
import type { ReactNode } from 'react';
import { dayWords } from './words';

const compact = new Intl.NumberFormat('en', { notation: 'compact' });

const SERIES: CompositeChartSeries[] = [
  { name: 'Drafts', type: 'bar', color: 'var(--mantine-color-brand-5)' },
  { name: 'Other approvals', type: 'bar', color: 'var(--mantine-color-cyan-5)' },
  { name: 'Blocked', type: 'bar', color: 'var(--mantine-color-orange-4)' },
  { name: 'Fires', type: 'line', color: 'var(--mantine-color-teal-6)' },
];

export function DailyChart({ simulation }: { simulation: Simulation }): ReactNode {
  const { workload, hotSpots, comparison, status } = simulation;
  const before = status === 'completed' ? comparison?.before.workload.perDay : undefined;
  const data = workload.perDay.map(
    ({ day, fires, drafts, approvals, blocked }, index): Record<string, string | number> => ({
      day,
      Fires: fires,
      Drafts: drafts,
      'Other approvals': approvals - drafts,
      Blocked: blocked,
      'Drafts before': before?.[index]?.drafts ?? 0,
    }),
  );
  const earlier: CompositeChartSeries = {
    name: 'Drafts before',
    type: 'line',
    color: 'var(--mantine-color-gray-6)',
    strokeDasharray: '4 3',
  };
  const series = [...SERIES, earlier].filter(
    ({ name }) => name === 'Fires' || data.some((row) => row[name]),
  );
  return (
    <Card h="100%" style={{ overflow: 'visible' }}>
      <Group gap="sm" mb="sm" style={{ rowGap: 4 }}>
        <Title order={2} flex="1 0 auto">
          Day by day
        </Title>
        {series.map(({ name, color }) => (
          <Group key={name} gap={5} fz="xs" c="dimmed">
            <ColorSwatch size={8} color={color ?? ''} withShadow={false} />
            {name}
          </Group>
        ))}
      </Group>
      <CompositeChart
        flex="1 0 220px"
        h={220}
        dataKey="day"
        data={data}
        series={series}
        curveType="linear"
        withDots={false}
        strokeWidth={1.5}
        tickLine="none"
        maxBarWidth={24}
        barProps={{ stackId: 'day' }}
        gridColor="var(--mantine-color-default-border)"
        composedChartProps={{ margin: { top: 8, right: 16 } }}
        referenceLines={[...new Set(hotSpots.map(({ day }) => day))].map((x) => ({
          x,
          color: 'var(--mantine-color-red-6)',
          strokeDasharray: '2 3',
        }))}
        xAxisProps={{ minTickGap: 24, tickFormatter: dayWords }}
        yAxisProps={{
          allowDecimals: false,
          width: 36,
          interval: 0,
          tickFormatter: (count) => compact.format(count),
        }}
      />
    </Card>
  );
}
