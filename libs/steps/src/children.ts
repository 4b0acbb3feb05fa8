// What the steps that start another run have in common.
import type { ChildEnd, Json } from '@playbus/contracts';
import { type Decision, done, fail } from './decision';
import { millisecondsOf } from './fields/time';

export const CHILD_OUTPUT = {
  runId: 'The child run.',
  status: 'Its status.',
  lastStepOutput: 'Once it has ended: the output of its last step.',
  stepsCompleted: 'Once it has ended: how many of its steps completed.',
  summary: 'Once it has ended: its message.',
  outputs: 'Once it has ended: its variables.',
};

export function awaitChild(startedAt: number, timeout?: string): Decision {
  return { type: 'wait', until: timeout ? startedAt + millisecondsOf(timeout) : undefined };
}

export function childEnded(value: Json): Decision {
  const { runId, sessionId, status, stepsCompleted, lastStepOutput, variables, message, error } =
    value as ChildEnd;
  if (status !== 'completed' && status !== 'skipped') {
    const reason = error ?? message;
    return fail('child_failed', `The run ${runId} ended ${status}${reason ? `: ${reason}` : '.'}`);
  }
  return done({
    runId,
    ...(sessionId && { sessionId }),
    status,
    lastStepOutput,
    stepsCompleted,
    summary: message ?? null,
    outputs: variables,
  });
}

export function childTimedOut(timeout?: string): Decision {
  return fail('timeout', `The run that this step started did not end within ${timeout}.`);
}
