import type { Json } from '@playbus/contracts';
import { InputFault } from '@playbus/steps';
import type { Flow } from '../model';
import { takeDecision } from './approvals';
import { recover, release, takeOutcome, takeSignal, takeTick } from './attempts';
import type { RunEvent } from './events';
import type { Effect, RunInput } from './protocol';
import { takeAnswer } from './questions';
import { driveFrame } from './schedule';
import { describeFailure, type Ending, firstFailure, type RunState } from './state';
import { Turn } from './turn';

export interface Advance {
  events: RunEvent[];
  effects: Effect[];
}

/**
 * Takes one input, and runs steps until only effects and waits remain. The events that it returns
 * are already folded into `state`. Commit them before performing the effects.
 */
export function advance(
  flow: Flow,
  state: RunState,
  input: RunInput,
  clock: () => number,
): Advance {
  const turn = new Turn(flow, state, clock());
  if (!state.ended) take(turn, input);
  return proceed(turn);
}

export function proceed(turn: Turn): Advance {
  const { state, events, effects } = turn;
  if (state.startedAt !== undefined && !state.ended) {
    if (driveFrame(turn, state.root)) end(turn, verdict(state));
    else if (state.ending && state.inFlight === 0) end(turn, earlyEnd(state, state.ending));
  }
  return { events, effects };
}

function take(turn: Turn, input: RunInput): void {
  const { pending, startedAt } = turn.state;
  if (input.type === 'cancel') return end(turn, { status: 'cancelled', message: input.message });
  if (startedAt === undefined) return begin(turn);
  if (input.type === 'release') return release(turn);
  if (input.type === 'tick' || input.type === 'recover') {
    const handle = input.type === 'tick' ? takeTick : recover;
    for (const execution of [...pending.values()]) handle(turn, execution);
  } else if (input.type === 'signal' && input.step === '') {
    closeGoal(turn, input.value);
  } else if (input.type !== 'start') {
    const execution = pending.get(input.step);
    if (!execution) return;
    if (input.type === 'signal') takeSignal(turn, execution, input.value);
    else if (input.type === 'answer') takeAnswer(turn, execution, input);
    else if (input.type === 'decision') takeDecision(turn, execution, input);
    else if (execution.phase === 'attempt' && execution.attempts === input.attempt) {
      takeOutcome(turn, execution, input.outcome);
    }
  }
}

/** The session whose goal the run's one step works has been closed, by its agent or another. */
function closeGoal(turn: Turn, summary: Json): void {
  const [execution] = turn.state.pending.values();
  if (execution?.input.isGoal !== true) return;
  if (execution.phase !== 'proposed')
    return takeSignal(turn, execution, { type: 'closed', summary });
  end(turn, { status: 'completed', message: typeof summary === 'string' ? summary : undefined });
}

function begin(turn: Turn): void {
  const refusal = checkPrecondition(turn);
  if (refusal) end(turn, refusal);
  else turn.record({ type: 'began', at: turn.now });
}

function checkPrecondition({ flow, state, now }: Turn): Ending | undefined {
  try {
    if (!flow.precondition || flow.precondition({ state, frame: state.root, now }))
      return undefined;
    return { status: 'skipped', message: 'The precondition is false.' };
  } catch (error) {
    if (!(error instanceof InputFault)) throw error;
    return { status: 'failed', error: `The precondition failed: ${error.message}` };
  }
}

/** Starts a run that has not begun, as one whose precondition failed has not. */
export function beginIfNew(turn: Turn): void {
  if (turn.state.startedAt === undefined) begin(turn);
}

function verdict({ root }: RunState): Ending {
  const failure = firstFailure(root);
  return failure ? { status: 'failed', error: describeFailure(failure) } : { status: 'completed' };
}

/** An `end` step must not hide a failure on another branch, or in another item. */
function earlyEnd({ root, frames }: RunState, ending: Ending): Ending {
  if (ending.status !== 'completed') return ending;
  const failure = [root, ...frames.values()].map(firstFailure).find((one) => one && !one.blocked);
  return failure ? { status: 'failed', error: describeFailure(failure) } : ending;
}

function end(turn: Turn, ending: Ending): void {
  const { tolerated, questions } = turn.state;
  const tainted = ending.status === 'completed' && tolerated !== undefined;
  const { status, message, error }: Ending = tainted
    ? { status: 'failed', error: tolerated }
    : ending;
  const unanswered = questions?.size ? [...questions.keys()] : undefined;
  if (turn.state.held) turn.record({ type: 'released', at: turn.now });
  turn.record({ type: 'ended', at: turn.now, status, message, error, unanswered });
}
