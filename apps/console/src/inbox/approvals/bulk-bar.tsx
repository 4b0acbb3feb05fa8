import { Button, List, Text } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { counted, type Proposal } from '@playbus/contracts';
import { type ReactNode, useState } from 'react';
import { useClient } from '../../session/client';
import { confirm } from '../../ui/confirm';
import { useAction } from '../../ui/use-action';
import { RejectDialog } from './reject-dialog';

interface BulkBarProps {
  selected: Proposal[];
  /** Gets those that were refused, which stay selected. */
  onDone(left: string[]): void;
}

export function BulkBar({ selected, onDone }: BulkBarProps): ReactNode {
  const { proposals } = useClient();
  const [isRejecting, setRejecting] = useState(false);
  const ids = selected.map(({ id }) => id);
  const these = counted(ids.length, 'proposal');
  const decide = useAction(
    ({ how, note }: { how: 'approve' | 'reject'; note?: string }) =>
      proposals.decideAll(how, ids, note),
    {
      refresh: ['proposals', 'actions'],
      onSuccess: ({ results }, { how }) => {
        const faults = results.filter(({ error, status }) => error ?? status === 'approval_failed');
        const reasons = faults.map(({ error }) => error ?? 'One was approved, and then failed.');
        const done = results.length - faults.length;
        notifications.show({
          color: faults.length > 0 ? 'yellow' : 'green',
          role: 'status',
          title: `${how === 'approve' ? 'Approved' : 'Rejected'} ${done} of ${results.length}`,
          message: [...new Set(reasons)].slice(0, 3).join(' '),
          autoClose: faults.length === 0 && 4000,
        });
        setRejecting(false);
        onDone(faults.map(({ id }) => id));
      },
    },
  );
  const approve = async (): Promise<void> => {
    const message = (
      <List size="sm" style={{ overflowWrap: 'anywhere' }}>
        {selected.map(({ id, summary }) => (
          <List.Item key={id}>{summary}</List.Item>
        ))}
      </List>
    );
    if (await confirm({ title: `Approve ${these}?`, message, action: 'Approve all' }))
      decide.mutate({ how: 'approve' });
  };
  return (
    <>
      <Text size="sm" fw={500} flex={1}>
        {ids.length} selected
      </Text>
      <Button size="xs" loading={decide.isPending} onClick={() => void approve()}>
        Approve {ids.length}
      </Button>
      <Button size="xs" variant="default" onClick={() => setRejecting(true)}>
        Reject {ids.length}
      </Button>
      {isRejecting && (
        <RejectDialog
          title={`Reject ${these}`}
          isBusy={decide.isPending}
          onReject={(note) => decide.mutate({ how: 'reject', note })}
          onClose={() => setRejecting(false)}
        />
      )}
    </>
  );
}
