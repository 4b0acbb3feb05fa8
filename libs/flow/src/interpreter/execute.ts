// Turns what a step decides into events and effects.
import type { JsonObject } from '@playbus/contracts';
import { type Decision, type Done, fail, type Failure, InputFault, skip } from '@playbus/steps';
import type { FlowNode } from '../model';
import { actionExcess, dataExcess, itemExcess, recordExcess, stepExcess } from './budget';
import type { Completed, Failed } from './events';
import { nextKey } from './evolve-step';
import { gateAhead, reasoningOf } from './reasoning';
import { StepSituation } from './situation';
import { describeFailure, type Execution, executionOf, type Frame, triesOf } from './state';
import type { Turn } from './turn';

export function beginStep(turn: Turn, frame: Frame, node: FlowNode): void {
  const { flow, state, now } = turn;
  const step = new StepSituation(state, frame, node, now);
  const spent = stepExcess(flow, frame);
  if (spent) return recordFailure(turn, step, spent, {});
  const place = { state, frame, now };
  const excuse = node.excuse?.(place);
  if (excuse) return skipStep(turn, frame, node, excuse);
  let input: JsonObject;
  try {
    input = node.resolve(place);
  } catch (error) {
    if (!(error instanceof InputFault)) throw error;
    return recordFailure(turn, step, fail(error.code, error.message), {});
  }
  const tooLarge = dataExcess(flow, input, 'input');
  if (tooLarge) return recordFailure(turn, step, tooLarge, {});
  carryOut(turn, step, node.behaviour.plan(input, step), input);
}

export function skipStep(
  turn: Turn,
  frame: Frame,
  node: FlowNode,
  reason: string,
  handle?: string,
): void {
  const output = { status: 'skipped', reason };
  const step = new StepSituation(turn.state, frame, node, turn.now);
  recordDone(turn, step, { ...skip(output), handle }, {});
}

export function situationOf({ state }: Turn, { frame, node, startedAt }: Execution): StepSituation {
  return new StepSituation(state, frame, node as FlowNode, startedAt);
}

/** `input` is given for the first decision of an execution, whose event opens it. */
export function carryOut(
  turn: Turn,
  step: StepSituation,
  decision: Decision,
  input?: JsonObject,
  recovered?: true,
): void {
  const { flow, state, now: at } = turn;
  const { frame, node } = step;
  switch (decision.type) {
    case 'fail':
      return recordFailure(turn, step, decision, input);
    case 'done': {
      const tooLarge = dataExcess(flow, decision.output, 'output');
      if (tooLarge) return recordFailure(turn, step, tooLarge, input);
      return recordDone(turn, step, decision, input);
    }
    case 'note': {
      turn.record({ type: 'noted', in: frame.key, node: node.id, at, entries: decision.entries });
      return state.ending ? undefined : attemptAgain(turn, executionOf(frame, node.id));
    }
    case 'wait':
      return turn.record({
        type: 'waiting',
        in: frame.key,
        node: node.id,
        at,
        input,
        until: decision.until,
        work: decision.work && {
          step: executionOf(frame, node.id).key,
          order: { ...decision.work, nodeId: decision.work.kind === 'step' ? node.id : null },
        },
      });
    case 'ask': {
      const { asking, until } = decision;
      const key = input ? nextKey(frame, node.id) : executionOf(frame, node.id).key;
      const place = { in: frame.key, node: node.id, at };
      return turn.record({ type: 'asked', ...place, input, step: key, asking, until });
    }
    case 'repeat': {
      const { items } = decision;
      const tooMany = recordExcess(flow, node, items) ?? itemExcess(flow, state, items);
      // The items are in the event once, not also as its input.
      const summary = input && { itemCount: items.length };
      if (tooMany) return recordFailure(turn, step, tooMany, summary);
      return turn.record({
        type: 'looping',
        in: frame.key,
        node: node.id,
        at,
        input: summary,
        items,
      });
    }
    case 'perform': {
      const { uncounted } = decision;
      const isNew = input !== undefined || executionOf(frame, node.id).attempts === 0;
      const tooMany = isNew && !uncounted && actionExcess(flow, state);
      if (tooMany) return recordFailure(turn, step, tooMany, input);
      turn.record({
        type: 'attempted',
        in: frame.key,
        node: node.id,
        at,
        input,
        recovered,
        uncounted,
      });
      if (!state.held) wantEffect(turn, step, decision);
    }
  }
}

/** For the step's latest attempt. */
export function wantEffect(
  turn: Turn,
  { frame, node }: StepSituation,
  decision: Extract<Decision, { type: 'perform' }>,
): void {
  const { state, now: at } = turn;
  const { verb, args, proposal, reason, agent } = decision;
  const execution = executionOf(frame, node.id);
  turn.effects.push({
    step: execution.key,
    nodeId: node.id,
    attempt: execution.attempts,
    verb,
    risk: node.risk ?? decision.risk ?? verb.risk,
    args,
    timeoutMs: node.policy.timeoutMs,
    last: triesOf(execution) >= node.policy.attempts,
    proposal,
    reasoning: () => reasoningOf({ state, frame, now: at }, node, reason),
    gateId: gateAhead(frame, node),
    agent,
  });
}

export function attemptAgain(turn: Turn, execution: Execution, recovered?: true): void {
  const step = situationOf(turn, execution);
  carryOut(turn, step, step.node.behaviour.plan(execution.input, step), undefined, recovered);
}

/** `failures` are those of the loop's items, in their order. */
export function concludeLoop(turn: Turn, loop: Execution, failures: [number, Failed][]): void {
  const first = failures.find(([, { blocked }]) => !blocked) ?? failures[0];
  if (!first) {
    return turn.record({ type: 'completed', in: loop.frame.key, node: loop.nodeId, at: turn.now });
  }
  const [index, failure] = first;
  const { code, blocked } = failure;
  const cause = loop.node?.implicit ? failure.message : describeFailure(failure);
  const message =
    `${failures.length} of ${loop.loop?.items.length} items did not finish. ` +
    `At index ${index}: ${cause}`;
  recordFailure(turn, situationOf(turn, loop), { type: 'fail', code, message, blocked });
}

function recordDone(turn: Turn, step: StepSituation, decision: Done, input?: JsonObject): void {
  const { frame, node } = step;
  const event: Completed = { type: 'completed', in: frame.key, node: node.id, at: turn.now, input };
  turn.record(Object.assign(event, decision, COMPLETED));
}

const COMPLETED = { type: 'completed' } as const;

/** An action has come to nothing, which fails its step unless the step can go on from that. */
export function takeSetback(
  turn: Turn,
  step: StepSituation,
  failure: Parameters<typeof recordFailure>[2],
): void {
  const decision = failure.rejected ? undefined : step.node.behaviour.setback?.(failure, step);
  if (decision) carryOut(turn, step, decision);
  else recordFailure(turn, step, failure);
}

export function recordFailure(
  turn: Turn,
  { frame, node }: StepSituation,
  failure: Failure & Pick<Failed, 'rejected' | 'excused'>,
  input?: JsonObject,
): void {
  const { code, message, blocked, rejected } = failure;
  const then = sequel(node, failure);
  turn.record({
    type: 'failed',
    in: frame.key,
    node: node.id,
    at: turn.now,
    input,
    code,
    message,
    blocked,
    rejected,
    excused: frame.parent && !then ? failure.excused : undefined,
    then,
  });
}

function sequel(node: FlowNode, { code, blocked }: Failure): Failed['then'] {
  // A handler that jumps back would otherwise go round for ever.
  if (code === 'max_steps') return undefined;
  if ([...node.outgoing, ...node.jumps].some(({ when }) => when === 'error')) return 'error';
  return node.policy.continueOnError && !blocked ? 'continue' : undefined;
}
