import { Button } from '@mantine/core';
import type { LoggedAction } from '@playbus/contracts';
import { IconArrowBackUp } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useClient } from '../../session/client';
import { useMe } from '../../session/me';
import { useAction } from '../../ui/use-action';

/** Shown while the action can be taken back, to those who have a part in it. */
export function UndoButton(props: { action: LoggedAction; size?: string }): ReactNode {
  const { id, undoUntil, undone, actor, proposalId } = props.action;
  const { actions } = useClient();
  const { user } = useMe();
  const undo = useAction(() => actions.undo(id), {
    refresh: ['actions', 'proposals'],
    done: ({ conflicts }) =>
      conflicts.length > 0
        ? `Undone, but for what was edited since: ${conflicts.join(', ')}.`
        : 'Undone.',
  });
  const hasPart =
    user.role === 'admin' || proposalId || [actor.userId, actor.startedBy].includes(user.id);
  if (!undoUntil || undone || Date.parse(undoUntil) < Date.now() || !hasPart) return null;
  return (
    <Button
      variant="default"
      size={props.size}
      title={`Until ${new Date(undoUntil).toLocaleString()}`}
      leftSection={<IconArrowBackUp size={14} aria-hidden />}
      loading={undo.isPending}
      onClick={() => undo.mutate()}
    >
      Undo
    </Button>
  );
}
