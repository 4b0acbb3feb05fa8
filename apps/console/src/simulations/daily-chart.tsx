import '@mantine/charts/styles.css';
import { CompositeChart, type CompositeChartSeries } from '@mantine/charts';
import { Card, ColorSwatch, Group, Title } from '@mantine/core';
import type { Simulation } from '@playbus/contracts';
import type { ReactNode } from 'react';
import { dayWords } from './words';

const compact = new Intl.NumberFormat('en', { notation: 'compact' });

const FIRES: CompositeChartSeries = {
  name: 'Fires',
  type: 'bar',
  color: 'var(--mantine-color-teal-5)',
};

const OUTCOMES: CompositeChartSeries[] = [
  { name: 'Drafts', type: 'bar', color: 'var(--mantine-color-brand-5)' },
  { name: 'Other approvals', type: 'bar', color: 'var(--mantine-color-grape-4)' },
  { name: 'Blocked', type: 'bar', color: 'var(--mantine-color-orange-3)' },
  {
    name: 'Drafts before',
    type: 'line',
    color: 'var(--mantine-color-gray-6)',
    strokeDasharray: '4 3',
  },
];

interface DaysProps {
  data: Record<string, string | number>[];
  series: CompositeChartSeries[];
  height: number;
  /** The days that are marked. */
  hot: string[];
  /** A strip above another chart, whose dates it shares. */
  isStrip?: boolean;
}

function Days({ data, series, height, hot, isStrip }: DaysProps): ReactNode {
  return (
    <CompositeChart
      flex={isStrip ? 'none' : `1 0 ${height}px`}
      h={height}
      dataKey="day"
      data={data}
      series={series}
      curveType="linear"
      withDots={false}
      withXAxis={!isStrip}
      strokeWidth={1.5}
      tickLine="none"
      maxBarWidth={24}
      barProps={{ stackId: 'day' }}
      gridColor="var(--mantine-color-default-border)"
      composedChartProps={{ margin: { top: 8, right: 16, bottom: isStrip ? 14 : 0 } }}
      referenceLines={hot.map((x) => ({
        x,
        color: 'var(--mantine-color-red-6)',
        strokeDasharray: '2 3',
      }))}
      xAxisProps={{ minTickGap: 24, tickFormatter: dayWords }}
      yAxisProps={{
        allowDecimals: false,
        width: 36,
        interval: 0,
        tickCount: isStrip ? 2 : 5,
        tickFormatter: (count) => compact.format(count),
      }}
    />
  );
}

/** Fires have a scale of their own: one tick may draft a hundred messages, or a hundred events one. */
export function DailyChart({ simulation }: { simulation: Simulation }): ReactNode {
  const { workload, hotSpots, comparison, status } = simulation;
  const before = status === 'completed' ? comparison?.before.workload.perDay : undefined;
  const data: DaysProps['data'] = workload.perDay.map(
    ({ day, fires, drafts, approvals, blocked }, index) => ({
      day,
      Fires: fires,
      Drafts: drafts,
      'Other approvals': approvals - drafts,
      Blocked: blocked,
      'Drafts before': before?.[index]?.drafts ?? 0,
    }),
  );
  const outcomes = OUTCOMES.filter(({ name }) => data.some((row) => row[name]));
  const hot = [...new Set(hotSpots.map(({ day }) => day))];
  const hasOutcomes = outcomes.length > 0;
  return (
    <Card h="100%" style={{ overflow: 'visible' }}>
      <Group gap="sm" mb="xs" style={{ rowGap: 4 }}>
        <Title order={2} flex="1 0 auto">
          Day by day
        </Title>
        {[FIRES, ...outcomes].map(({ name, color }) => (
          <Group key={name} gap={5} fz="xs" c="dimmed">
            <ColorSwatch size={8} color={color ?? ''} withShadow={false} />
            {name}
          </Group>
        ))}
      </Group>
      {hasOutcomes && <Days data={data} series={[FIRES]} height={54} hot={hot} isStrip />}
      <Days data={data} series={hasOutcomes ? outcomes : [FIRES]} height={180} hot={hot} />
    </Card>
  );
}
