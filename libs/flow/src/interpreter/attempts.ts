// What follows when a step that was waiting hears something: an outcome, a signal or the clock.
import { DAY_MS, HOUR_MS, type Json } from '@playbus/contracts';
import { type Done, done, fail } from '@playbus/steps';
import { takeDenial, takeProposal } from './approvals';
import {
  attemptAgain,
  carryOut,
  recordFailure,
  situationOf,
  takeSetback,
  wantEffect,
} from './execute';
import type { Outcome } from './protocol';
import { settleQuestion } from './questions';
import { type Execution, triesOf } from './state';
import type { Turn } from './turn';

const FIRST_DELAY_MS = 1000;
const MAX_DELAY_MS = HOUR_MS;
/** A server that asks for more patience than this fails the step instead. */
const MAX_RETRY_AFTER_MS = 7 * DAY_MS;
const MAX_RECOVERIES = 10;

export function takeOutcome(turn: Turn, execution: Execution, outcome: Outcome): void {
  const step = situationOf(turn, execution);
  const { behaviour, policy } = step.node;
  if (outcome.status === 'done') {
    const { result } = outcome;
    return carryOut(turn, step, behaviour.finish?.(result, execution.input, step) ?? done(result));
  }
  if (outcome.status === 'proposed') return takeProposal(turn, execution, outcome);
  if (outcome.status === 'denied') return takeDenial(turn, execution, outcome.error);
  const { code, message } = outcome.error;
  const tries = triesOf(execution);
  const { transient, retryAfterMs = 0 } = outcome;
  if (!transient || tries >= policy.attempts || retryAfterMs > MAX_RETRY_AFTER_MS) {
    const note = transient && tries > 1 ? ` (after ${tries} attempts)` : '';
    return takeSetback(turn, step, fail(code, message + note));
  }
  const delay = policy.delayMs ?? Math.min(FIRST_DELAY_MS * 2 ** (tries - 1), MAX_DELAY_MS);
  const until = turn.now + Math.max(delay, retryAfterMs);
  const { frame, nodeId } = execution;
  turn.record({ type: 'postponed', in: frame.key, node: nodeId, at: turn.now, until, message });
}

export function takeSignal(turn: Turn, execution: Execution, value: Json): void {
  const step = situationOf(turn, execution);
  const decision = step.node.behaviour.signal?.(value, execution.input, step);
  if (decision) carryOut(turn, step, decision);
}

export function takeTick(turn: Turn, execution: Execution): void {
  if (execution.until === undefined || execution.until > turn.now || turn.state.ending) return;
  const step = situationOf(turn, execution);
  const { behaviour } = step.node;
  const decision =
    execution.phase === 'backoff'
      ? behaviour.plan(execution.input, step)
      : (behaviour.expire?.(execution.input, step) ?? done(null));
  if (execution.phase === 'question') settleQuestion(turn, execution, decision as Done);
  else carryOut(turn, step, decision);
}

export function release(turn: Turn): void {
  if (!turn.state.held) return;
  const attempts = [...turn.state.pending.values()].filter(({ phase }) => phase === 'attempt');
  turn.record({ type: 'released', at: turn.now });
  for (const execution of attempts) {
    const step = situationOf(turn, execution);
    const decision = step.node.behaviour.plan(execution.input, step);
    if (decision.type === 'perform') wantEffect(turn, step, decision);
    else carryOut(turn, step, decision);
  }
}

export function recover(turn: Turn, execution: Execution): void {
  if (execution.phase !== 'attempt' || turn.state.held) return;
  if (execution.recoveries < MAX_RECOVERIES) return attemptAgain(turn, execution, true);
  const message = `The worker stopped ${MAX_RECOVERIES + 1} times while it performed this step.`;
  recordFailure(turn, situationOf(turn, execution), fail('worker_lost', message));
}
