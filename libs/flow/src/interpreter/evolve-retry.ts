import { dropItems, isCounted } from './evolve-step';
import { type Execution, type Frame, isFault, type RunState } from './state';

/**
 * Forgets what failed, and what was bypassed, which the current version may wire differently.
 * What has finished stays. Says whether there is any of that.
 */
export function reopen(state: RunState, frame: Frame): boolean {
  const retried = (frame.retried ??= new Set());
  for (const execution of frame.steps.values()) {
    if (execution.phase === 'bypassed') frame.steps.delete(execution.nodeId);
    if (!isFault(execution)) continue;
    retried.add(execution.nodeId);
    if (isCounted(execution)) state.stepsFailed -= 1;
    if (!resumeLoop(state, execution)) forget(state, execution);
  }
  return frame.steps.size > 0 || frame.jumps > 0;
}

/** A loop that has got nowhere starts afresh instead, so that a mended list of items counts. */
function resumeLoop(state: RunState, execution: Execution): boolean {
  const { loop, frame } = execution;
  if (!loop) return false;
  const failed = [...loop.failed.values()].sort((left, right) => right.index - left.index);
  const begun = failed.filter((item) => reopen(state, item));
  if (begun.length === 0 && failed.length === loop.items.length) return false;
  loop.again = failed;
  loop.failed.clear();
  execution.phase = 'loop';
  execution.failure = undefined;
  frame.active += 1;
  return true;
}

function forget(state: RunState, execution: Execution): void {
  const { frame, attempts, loop, nodeId, transcript } = execution;
  // An agent that started over would make its finished calls again.
  if (transcript) (frame.transcripts ??= new Map()).set(nodeId, transcript);
  if (attempts > 0) state.actions -= 1;
  state.items -= loop?.items.length ?? 0;
  dropItems(state, execution);
  frame.started -= 1;
  frame.steps.delete(nodeId);
}
