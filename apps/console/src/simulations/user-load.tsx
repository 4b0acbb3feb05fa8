import { Card, Group, Stack, Text, Title } from '@mantine/core';
import type { Workload } from '@playbus/contracts';
import type { ReactNode } from 'react';
import classes from './simulations.module.css';
import { Some } from './some';
import { averageWords, dayWords } from './words';

/** Each approver's days, on one scale. */
export function UserLoad({ workload: { perUser, perDay } }: { workload: Workload }): ReactNode {
  const most = perUser
    .flatMap((user) => user.perDay)
    .reduce((highest, { approvals }) => Math.max(highest, approvals), 1);
  return (
    <Card flex="1 1 auto" component="section" aria-label="Approvals per user">
      <Title order={2} mb="xs">
        Approvals per user
      </Title>
      <Some items={perUser} none="Nobody would have been asked.">
        {({ handle, approvals, averagePerDay, perDay: own }) => {
          const counts = new Map(own.map((one) => [one.day, one.approvals]));
          const peak = Math.max(...counts.values());
          return (
            <Stack gap={4}>
              <Group gap="xs" wrap="nowrap" align="baseline">
                <Text size="sm" fw={500} truncate flex={1}>
                  {handle}
                </Text>
                <Text size="xs" c="dimmed">
                  {averageWords(averagePerDay)}, {peak.toLocaleString()} at most
                </Text>
                <Text size="sm" fw={600}>
                  {approvals.toLocaleString()}
                </Text>
              </Group>
              <div className={classes.days} aria-hidden>
                {perDay.map(({ day }) => (
                  <span
                    key={day}
                    title={`${dayWords(day)}: ${counts.get(day) ?? 0}`}
                    data-any={counts.has(day) || undefined}
                    style={{ height: `${(100 * (counts.get(day) ?? 0)) / most}%` }}
                  />
                ))}
              </div>
            </Stack>
          );
        }}
      </Some>
    </Card>
  );
}
