import type { Json, JsonObject } from '@playbus/contracts';
import type { RunProgress } from './protocol';
import type { RunState } from './state';
import { describeWork } from './work';

const HELD = 'It waits for its turn, since many calls are under way.';

export function progress(state: RunState): RunProgress {
  const { ended, held, stepsCompleted, stepsFailed, pending, pausedAt, undecided } = state;
  const inFlight = held ? 0 : state.inFlight;
  const waiting = inFlight === 0 && pending.size > 0 && pausedAt === undefined;
  const unasked = undecided > 0 ? 'waiting_for_approval' : 'waiting';
  const waitingStatus = state.questions?.size ? 'waiting_for_input' : unasked;
  return {
    status: ended?.status ?? (waiting ? waitingStatus : 'running'),
    inFlight,
    wakeAt: wakeAt(state),
    stepsCompleted,
    stepsFailed,
    message: ended?.message ?? awaitedWork(state) ?? (held ? HELD : state.message),
    error: ended?.error,
    leftUndecided: state.leftUndecided,
    held,
  };
}

function awaitedWork({ work }: RunState): string | undefined {
  const first = work?.values().next().value;
  return first && describeWork(first);
}

function wakeAt(state: RunState): number | undefined {
  const { pending, inFlight, undecided, queued, pausedAt, ending } = state;
  const hasNoTimer = pending.size === inFlight + undecided + queued;
  if (pausedAt !== undefined || hasNoTimer || ending) return pausedAt;
  let earliest: number | undefined;
  for (const { until } of pending.values()) {
    if (until !== undefined && (earliest === undefined || until < earliest)) earliest = until;
  }
  return earliest;
}

export function runVariables(state: RunState): JsonObject {
  return state.variables;
}

/** The output of the step that completed last. */
export function lastOutput(state: RunState): Json {
  return state.lastOutput;
}
