import { Badge } from '@mantine/core';
import type { ReactNode } from 'react';

const STATUSES: Record<string, string[]> = {
  green: [
    'completed',
    'active',
    'approved',
    'auto_approved',
    'passed',
    'delivered',
    'fired',
    'done',
  ],
  red: ['failed', 'approval_failed', 'rejected', 'denied', 'error', 'blocked'],
  blue: ['running', 'queued', 'in_progress', 'open'],
  yellow: ['pending', 'proposed', 'paused', 'held'],
};

/** The name of a Mantine colour. */
export function statusColour(status: string): string {
  if (status.startsWith('waiting')) return 'yellow';
  return Object.keys(STATUSES).find((colour) => STATUSES[colour]?.includes(status)) ?? 'gray';
}

/** The status of anything: a run, a step, a proposal, a definition. */
export function StatusBadge({ status }: { status: string }): ReactNode {
  const words = status.replaceAll('_', ' ');
  return (
    <Badge color={statusColour(status)} miw="max-content">
      {words.charAt(0).toUpperCase() + words.slice(1)}
    </Badge>
  );
}
