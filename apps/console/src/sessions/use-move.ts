import { notifications } from '@mantine/notifications';
import type { Session, Stage } from '@playbus/contracts';
import { useQueryClient } from '@tanstack/react-query';
import { useClient } from '../session/client';
import { useAction } from '../ui/use-action';
import { stageOf } from './stages';

export interface Move {
  session: Session;
  stage: Stage;
}

/** `pending` lasts until the pages have the outcome, so a card does not jump back meanwhile. */
export function useMove(): { move(move: Move): void; pending?: Move } {
  const { sessions } = useClient();
  const queries = useQueryClient();
  const { mutate, isPending, variables } = useAction(
    ({ session, stage }: Move) =>
      sessions
        .move(session.id, stage.key)
        .finally(() => queries.invalidateQueries({ queryKey: ['sessions'] })),
    {
      done: (moved) => (moved.sentBack ? '' : `Moved to ${stageOf(moved)?.name}.`),
      onSuccess: (moved) => {
        if (!moved.sentBack) return;
        const title = `Sent back to ${stageOf(moved)?.name}`;
        notifications.show({ color: 'yellow', title, message: moved.sentBack, autoClose: 10_000 });
      },
    },
  );
  return { move: mutate, pending: isPending ? variables : undefined };
}
