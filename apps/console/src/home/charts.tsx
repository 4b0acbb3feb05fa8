import '@mantine/charts/styles.css';
import { BarChart, type BarChartSeries } from '@mantine/charts';
import { Card, Center, ColorSwatch, Group, SimpleGrid, Text, Title } from '@mantine/core';
import type { StatsBucket } from '@playbus/contracts';
import type { ReactNode } from 'react';

const HEIGHT = 210;
const compact = new Intl.NumberFormat('en', { notation: 'compact' });

interface ChartProps {
  title: string;
  series: BarChartSeries[];
  data: Record<string, string | number>[];
  empty: string;
}

function Chart({ title, series, data, empty }: ChartProps): ReactNode {
  const isEmpty = data.every((row) => series.every(({ name }) => !row[name]));
  return (
    <Card style={{ overflow: 'visible' }}>
      <Group gap="sm" mb="sm">
        <Title order={2} flex={1}>
          {title}
        </Title>
        {series.map(({ name, color }) => (
          <Group key={name} gap={5} fz="xs" c="dimmed">
            <ColorSwatch size={8} color={color ?? ''} withShadow={false} />
            {name}
          </Group>
        ))}
      </Group>
      {isEmpty ? (
        <Center h={{ base: 60, md: HEIGHT }}>
          <Text size="sm" c="dimmed">
            {empty}
          </Text>
        </Center>
      ) : (
        <BarChart
          h={HEIGHT}
          type="stacked"
          dataKey="when"
          data={data}
          series={series}
          barChartProps={{ margin: { top: 8, right: 16 } }}
          tickLine="none"
          maxBarWidth={32}
          gridColor="var(--mantine-color-default-border)"
          xAxisProps={{ minTickGap: 20 }}
          yAxisProps={{
            allowDecimals: false,
            width: 36,
            interval: 0,
            tickFormatter: (count) => compact.format(count),
          }}
        />
      )}
    </Card>
  );
}

export function Charts({ buckets }: { buckets: StatsBucket[] }): ReactNode {
  const isHourly = buckets.length === 24;
  const format = new Intl.DateTimeFormat(
    undefined,
    isHourly ? { hour: 'numeric' } : { month: 'short', day: 'numeric' },
  );
  const data = buckets.map(({ start, runs, failed, proposals, waiting }) => ({
    when: format.format(new Date(start)),
    'Not failed': runs - failed,
    Failed: failed,
    Settled: proposals - waiting,
    Waiting: waiting,
  }));
  return (
    <SimpleGrid cols={{ base: 1, md: 2 }}>
      <Chart
        title="Runs"
        data={data}
        empty="No run started in this period."
        series={[
          { name: 'Not failed', color: 'var(--mantine-color-brand-5)' },
          { name: 'Failed', color: 'var(--mantine-color-red-6)' },
        ]}
      />
      <Chart
        title="Approvals"
        data={data}
        empty="Nothing asked for approval in this period."
        series={[
          { name: 'Settled', color: 'var(--mantine-color-brand-5)' },
          { name: 'Waiting', color: 'var(--mantine-color-yellow-6)' },
        ]}
      />
    </SimpleGrid>
  );
}
