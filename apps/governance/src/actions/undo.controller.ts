import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import {
  beginUndo,
  finishUndo,
  type LoggedAction,
  notFound,
  Refusal,
  type ServiceName,
  type Undo,
  type UndoWish,
} from '@playbus/contracts';
import { derivedId } from '@playbus/event-store';
import { checkDecider, checkPerson } from '@playbus/policy';
import { ending } from '../proposals/decisions';
import { isFiled } from '../proposals/proposal';
import { actingUser, type ActionState, type Progress, undoUntil } from './action';
import { Actions } from './actions';
import { toLoggedAction } from './logged-action';
import { Sights } from './sight';

function checkUndo(action: ActionState, time: string): Refusal | undefined {
  const { verb, progress, undoWindowMs, filing } = action;
  const refuse = (code: string, message: string): Refusal => new Refusal('conflict', code, message);
  if (progress.undone) return refuse('already_undone', 'This action has already been undone.');
  const until = undoUntil(action);
  if (until) {
    return time < until ? undefined : refuse('undo_expired', `Its undo window closed at ${until}.`);
  }
  if (filing?.releaseAt && progress.status === 'approved') {
    return refuse('undo_expired', 'It is no longer held: it was released.');
  }
  const stands = filing ? progress.performedAt : progress.error === undefined;
  const why =
    stands && undoWindowMs === undefined
      ? `This ${verb} is final: it was not in the tier auto_with_undo.`
      : `There is nothing to undo: the action is ${progress.outcome}, and has not been performed.`;
  return refuse('not_undoable', why);
}

function undoneBy(wish: UndoWish, at: string, conflicts: string[]): Partial<Progress> {
  const { actor, requestKey } = wish;
  return { outcome: 'undone', undone: { by: actor.userId ?? '', at, conflicts, requestKey } };
}

@Controller()
export class UndoController {
  constructor(
    private readonly actions: Actions,
    private readonly sights: Sights,
  ) {}

  @Answers(beginUndo)
  async begin(
    wish: UndoWish,
  ): Promise<{ undone: LoggedAction } | { owner: ServiceName; undo: Undo } | Refusal> {
    const { workspaceId, actor, requestKey } = wish;
    const found = await this.findOwn(wish);
    if (found instanceof Refusal) return found;
    if (requestKey && found.progress.undone?.requestKey === requestKey) {
      return { undone: toLoggedAction(found) };
    }
    const action = await this.actions.change(
      found,
      (now, time) => {
        const refusal = checkUndo(now, time);
        if (refusal || !isFiled(now) || now.progress.status !== 'pending') return refusal;
        const step = ending(now, 'withdrawn', { at: time, by: actor.userId });
        return { ...step, progress: { ...step.progress, ...undoneBy(wish, time, []) } };
      },
      actor,
    );
    if (action instanceof Refusal) return action;
    if (action.progress.undone) return { undone: toLoggedAction(action) };
    const { id: actionKey, verb, owner } = action;
    const key = derivedId('undo', actionKey);
    return { owner, undo: { workspaceId, actor, key, args: { actionKey, verb } } };
  }

  @Answers(finishUndo)
  async finish(wish: UndoWish & { conflicts: string[] }): Promise<LoggedAction | Refusal> {
    const action = await this.actions.change(
      await this.actions.get(wish.workspaceId, wish.id),
      ({ progress }, time) => {
        if (progress.undone) return undefined;
        const status = progress.status && 'reverted';
        return { progress: { ...progress, status, ...undoneBy(wish, time, wish.conflicts) } };
      },
      wish.actor,
    );
    return action instanceof Refusal ? action : toLoggedAction(action);
  }

  /** Those who could have decided on an action may undo it, as may the user behind it. */
  private async findOwn(wish: UndoWish): Promise<ActionState | Refusal> {
    const { workspaceId, id, actor } = wish;
    const [action, sight] = await Promise.all([
      this.actions.find(workspaceId, id),
      this.sights.of(wish),
    ]);
    if (!action || !sight.sees(action)) return notFound('action', id);
    const ownerId = actingUser(action) ?? '';
    const approverIds = [action.ownerId ?? '', ...(action.filing?.approverIds ?? [])];
    const outsider = checkDecider({ ownerId, approverIds, risk: action.risk }, actor, sight.role);
    const message = 'Only the user behind an action, its approvers or an admin can undo it.';
    return (
      checkPerson(actor, 'undo an action') ??
      (outsider ? new Refusal('forbidden', 'not_yours', message) : action)
    );
  }
}
