import { type OutcomeReport, sameJson } from '@playbus/contracts';
import { isFiled, phase } from '../proposals/proposal';
import { type ActionState, currentVerdict } from './action';
import type { Step } from './actions';

export function failed(
  action: ActionState,
  outcome: 'error' | 'blocked',
  error: NonNullable<OutcomeReport['error']>,
): Step {
  const progress = { ...action.progress, outcome, error };
  if (!isFiled(action)) return { progress };
  const status = 'approval_failed';
  const facts = action.progress.status === status ? [] : [phase(action, 'denied', status)];
  return { progress: { ...progress, status }, facts };
}

/** A success is final: a later failure under its key is that of a repeat, which changed nothing. */
export function reported(
  action: ActionState,
  { error, result }: OutcomeReport,
  time: string,
): Step | undefined {
  const { progress, filing, gate } = action;
  const isOver = progress.performedAt !== undefined || progress.undone !== undefined;
  if (isOver || currentVerdict(action).decision !== 'allow') return undefined;
  if (error) return sameJson(error, progress.error) ? undefined : failed(action, 'error', error);
  return {
    progress: {
      outcome: filing || gate ? 'approved' : 'auto_executed',
      status: filing && 'approved',
      decision: progress.decision,
      performedAt: time,
      // A step that waited has the result in its run.
      result: filing?.waits === false ? result : undefined,
    },
  };
}
