import { Button, Kbd, Text } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import type { Proposal } from '@playbus/contracts';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Link } from 'react-router';
import { useClient } from '../../session/client';
import { useAction } from '../../ui/use-action';
import { UndoButton } from '../actions/undo-button';
import classes from '../inbox.module.css';
import { useKeys } from '../use-keys';
import { EditDialog } from './edit-dialog';
import { editFieldsOf } from './edits';
import { RejectDialog } from './reject-dialog';

const refresh = ['proposals', 'actions'];

interface DecisionBarProps {
  proposal: Proposal;
  /** While several are selected, the keys must not seem to decide those. */
  hasKeys: boolean;
  onDecided(): void;
}

export function DecisionBar({ proposal, hasKeys, onDecided }: DecisionBarProps): ReactNode {
  const { id, canDecide, needsEdit, releaseAt } = proposal;
  const { proposals, actions } = useClient();
  const [dialog, setDialog] = useState<'edit' | 'reject'>();
  const close = (): void => setDialog(undefined);
  const onSuccess = ({ status, summary, error }: Proposal): void => {
    close();
    if (error && status === 'approval_failed') {
      notifications.show({
        color: 'red',
        title: 'Approved, but it failed',
        message: error.message,
      });
      return;
    }
    const title = status === 'rejected' ? 'Rejected' : 'Approved';
    notifications.show({
      color: 'green',
      role: 'status',
      title,
      message: summary,
      position: 'top-right',
    });
    onDecided();
  };
  const approve = useAction(() => proposals.approve(id), { refresh, onSuccess });
  const reject = useAction((note?: string) => proposals.reject(id, { note }), {
    refresh,
    onSuccess,
  });
  const stop = useAction(() => actions.undo(id), { refresh, done: 'Stopped. It was not sent.' });
  const canEdit = editFieldsOf(proposal.action).length > 0;
  const isFree = hasKeys && canDecide && !dialog && !approve.isPending && !approve.isSuccess;
  useKeys({
    // A key that is held down would go on to approve the next ones unread.
    a: isFree && !needsEdit && (({ repeat }): unknown => repeat || approve.mutate()),
    e: isFree && canEdit && ((): void => setDialog('edit')),
    r: isFree && !releaseAt && ((): void => setDialog('reject')),
  });
  if (!canDecide) return <Afterwards proposal={proposal} />;
  const key = (letter: string): ReactNode =>
    hasKeys && (
      <Kbd size="xs" visibleFrom="md" aria-hidden>
        {letter}
      </Kbd>
    );
  return (
    <div className={classes.bar}>
      {!needsEdit && (
        <Button
          loading={approve.isPending}
          rightSection={key('A')}
          // The second half of a double click would land on the next proposal.
          onClick={({ detail }) => detail > 1 || approve.mutate()}
        >
          {releaseAt ? 'Send now' : 'Approve'}
        </Button>
      )}
      {canEdit && (
        <Button
          variant={needsEdit ? 'filled' : 'default'}
          rightSection={key('E')}
          onClick={() => setDialog('edit')}
        >
          Edit
        </Button>
      )}
      {releaseAt ? (
        <Button variant="default" loading={stop.isPending} onClick={() => stop.mutate()}>
          Stop it
        </Button>
      ) : (
        <Button variant="default" rightSection={key('R')} onClick={() => setDialog('reject')}>
          Reject
        </Button>
      )}
      {dialog === 'edit' && (
        <EditDialog proposal={proposal} onApproved={onSuccess} onClose={close} />
      )}
      {dialog === 'reject' && (
        <RejectDialog
          title="Reject this proposal"
          isBusy={reject.isPending}
          onReject={reject.mutate}
          onClose={close}
        />
      )}
    </div>
  );
}

function Afterwards({ proposal: { id, status, runId } }: { proposal: Proposal }): ReactNode {
  const { actions } = useClient();
  const { data } = useQuery({
    queryKey: ['actions', id],
    queryFn: () => actions.get(id),
    enabled: status === 'approved',
  });
  return (
    <div className={classes.bar}>
      <Text size="sm" c="dimmed" flex={1}>
        {status === 'pending' ? 'It is not yours to decide.' : 'Nothing is left to decide.'}
      </Text>
      {data && <UndoButton action={data} />}
      {runId && (
        <Button component={Link} to={`/runs/${runId}`} variant="default">
          Open the run
        </Button>
      )}
    </div>
  );
}
