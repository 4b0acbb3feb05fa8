import { Tabs, Text } from '@mantine/core';
import type { Simulation } from '@playbus/contracts';
import type { ReactNode } from 'react';
import { useSearchParams } from 'react-router';
import { ActionReader, type Listed } from './action-reader';

export function ActionLists({ simulation }: { simulation: Simulation }): ReactNode {
  const { draftCount, workload, blocked, actionCount, comparison } = simulation;
  const [search, setSearch] = useSearchParams();
  const changes = comparison ? comparison.added + comparison.removed + comparison.changed : 0;
  const all: { value: Listed; label: string; count?: number; isOffered: boolean }[] = [
    { value: 'changes', label: 'Changes', count: changes, isOffered: comparison !== null },
    { value: 'draft', label: 'Drafts', count: draftCount, isOffered: true },
    {
      value: 'approval',
      label: 'Other approvals',
      count: workload.total - draftCount,
      isOffered: workload.total > draftCount,
    },
    { value: 'blocked', label: 'Blocked', count: blocked, isOffered: blocked > 0 },
    { value: 'performed', label: 'Done without asking', isOffered: actionCount > 0 },
  ];
  const lists = all.filter(({ isOffered }) => isOffered);
  const listed =
    (
      lists.find(({ value }) => value === search.get('list')) ??
      lists.find(({ count }) => count !== 0)
    )?.value ?? 'draft';
  return (
    <Tabs
      value={listed}
      onChange={(list) => list && setSearch({ list }, { replace: true, preventScrollReset: true })}
    >
      <Tabs.List mb="sm">
        {lists.map(({ value, label, count }) => (
          <Tabs.Tab key={value} value={value} fw={500}>
            {label}{' '}
            <Text span inherit c="dimmed">
              {count?.toLocaleString()}
            </Text>
          </Tabs.Tab>
        ))}
      </Tabs.List>
      <Tabs.Panel value={listed}>
        {listed === 'changes' && comparison && (
          <Text size="sm" mb="sm">
            Against version {comparison.with.version}:{' '}
            {(['added', 'removed', 'changed', 'unchanged'] as const)
              .map((change) => `${comparison[change].toLocaleString()} ${change}`)
              .join(', ')}
            .
          </Text>
        )}
        <ActionReader key={listed} simulation={simulation} listed={listed} />
      </Tabs.Panel>
    </Tabs>
  );
}
