// Turns what a step decides into events and effects.
import type { JsonObject } from '@playbus/contracts';
import { type Decision, type Done, fail, type Failure, InputFault, skip } from '@playbus/steps';
import type { FlowNode } from '../model';
import { actionExcess, dataExcess, itemExcess, stepExcess } from './budget';
import type { Completed, Failed } from './events';
import { StepSituation } from './situation';
import { describeFailure, type Execution, executionOf, type Frame } from './state';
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
    case 'wait':
      return turn.record({
        type: 'waiting',
        in: frame.key,
        node: node.id,
        at,
        input,
        until: decision.until,
      });
    case 'repeat': {
      const { items } = decision;
      const tooMany = itemExcess(flow, state, items);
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
      const tooMany = input && actionExcess(flow, state);
      if (tooMany) return recordFailure(turn, step, tooMany, input);
      turn.record({ type: 'attempted', in: frame.key, node: node.id, at, input, recovered });
      const { key, attempts: attempt } = executionOf(frame, node.id);
      const { verb, args } = decision;
      const risk = node.risk ?? verb.risk;
      const { timeoutMs } = node.policy;
      turn.effects.push({ step: key, nodeId: node.id, attempt, verb, risk, args, timeoutMs });
    }
  }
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

export function recordFailure(
  turn: Turn,
  { frame, node }: StepSituation,
  failure: Failure,
  input?: JsonObject,
): void {
  const { code, message, blocked } = failure;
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
    then,
  });
}

function sequel(node: FlowNode, { code, blocked }: Failure): Failed['then'] {
  // A handler that jumps back would otherwise go round for ever.
  if (code === 'max_steps') return undefined;
  if ([...node.outgoing, ...node.jumps].some(({ when }) => when === 'error')) return 'error';
  return node.policy.continueOnError && !blocked ? 'continue' : undefined;
}
