import { isJsonObject, type JsonObject } from '@playbus/contracts';
import type { Completed, Failed, StepEvent } from './events';
import { wakeItem } from './evolve-loop';
import { closeQuestion, noteFilled, openQuestion } from './evolve-question';
import { nextRound } from './evolve-transcript';
import {
  describeFailure,
  type Execution,
  executionOf,
  type Frame,
  frameOf,
  type RunState,
} from './state';

const NO_INPUT: JsonObject = {};

export function evolveStep(state: RunState, event: StepEvent): void {
  const frame = frameOf(state, event.in);
  const execution = event.input ? open(frame, event, event.input) : executionOf(frame, event.node);
  if (execution.phase === 'attempt') state.inFlight -= 1;
  else if (execution.phase === 'proposed') stopWaiting(state, execution);
  else if (execution.phase === 'approved') state.queued -= 1;
  else if (execution.phase === 'question') closeQuestion(state, execution);
  else if (event.workEnded) state.work?.delete(execution.key);
  execution.until = undefined;
  switch (event.type) {
    case 'attempted':
      if (execution.attempts === 0 && !event.uncounted) state.actions += 1;
      if (execution.phase === 'approved') execution.approval = 'used';
      execution.phase = 'attempt';
      execution.attempts += 1;
      if (event.recovered) execution.recoveries += 1;
      state.inFlight += 1;
      state.pending.set(execution.key, execution);
      break;
    case 'postponed':
    case 'waiting':
      execution.phase = event.type === 'waiting' ? 'wait' : 'backoff';
      execution.until = event.until;
      state.pending.set(execution.key, execution);
      if ('work' in event && event.work)
        (state.work ??= new Map()).set(event.work.step, event.work.order);
      break;
    case 'noted':
      nextRound(state, execution, event);
      break;
    case 'asked':
      openQuestion(state, execution, event);
      break;
    case 'proposed':
      execution.phase = execution.approval ? 'approved' : 'proposed';
      state[execution.approval ? 'queued' : 'undecided'] += 1;
      break;
    case 'looping': {
      const { items } = event;
      execution.phase = 'loop';
      execution.loop = {
        items,
        next: 0,
        open: new Map(),
        parked: new Map(),
        woken: [],
        resumed: 0,
        results: [],
        failed: new Map(),
        again: [],
      };
      state.items += items.length;
      state.pending.delete(execution.key);
      break;
    }
    case 'completed':
      complete(state, execution, event);
      break;
    case 'failed':
      fail(state, execution, event);
  }
}

export function approve(state: RunState, execution: Execution): void {
  execution.approval = 'given';
  if (execution.phase !== 'proposed') return;
  stopWaiting(state, execution);
  execution.phase = 'approved';
  state.queued += 1;
}

function stopWaiting(state: RunState, { frame }: Execution): void {
  state.undecided -= 1;
  wakeItem(frame);
}

export function bypass(frame: Frame, nodeId: string, at: number): void {
  place(frame, nodeId, at, NO_INPUT);
}

/** An implicit loop stands for the steps inside it, which are counted themselves. */
export function isCounted({ node, loop }: Execution): boolean {
  return !(loop && node?.implicit);
}

/** Forgets the failed items of a loop that no Retry will continue. */
export function dropItems(state: RunState, execution: Execution): void {
  for (const frame of execution.loop?.failed.values() ?? []) {
    state.frames.delete(frame.key as string);
    for (const inner of frame.steps.values()) dropItems(state, inner);
  }
  execution.loop = undefined;
}

function open(frame: Frame, { node, at }: StepEvent, input: JsonObject): Execution {
  frame.active += 1;
  frame.started += 1;
  return place(frame, node, at, input);
}

/** The key that the step gets if it starts now. */
export function nextKey(frame: Frame, nodeId: string, node = frame.block.byId.get(nodeId)): string {
  const passes = frame.history?.get(nodeId)?.passes;
  const name = (node?.key ?? stepKeyOf(nodeId)) + (passes ? `#${passes}` : '');
  return frame.key === undefined ? name : `${frame.key}/${name}`;
}

function place(frame: Frame, nodeId: string, at: number, input: JsonObject): Execution {
  const node = frame.block.byId.get(nodeId);
  const execution: Execution = {
    key: nextKey(frame, nodeId, node),
    nodeId,
    node,
    frame,
    phase: 'bypassed',
    input,
    output: undefined,
    handle: undefined,
    failure: undefined,
    startedAt: at,
    seenUntil: undefined,
    jump: frame.jumps,
    attempts: 0,
    recoveries: 0,
    approval: undefined,
    until: undefined,
    loop: undefined,
    transcript: undefined,
  };
  frame.steps.set(nodeId, execution);
  return execution;
}

/** Escapes what separates the parts of a `StepKey`, so that no two executions share one. */
export function stepKeyOf(nodeId: string): string {
  return nodeId.replace(/[%/#[]/g, encodeURIComponent);
}

function close(state: RunState, execution: Execution, phase: 'completed' | 'failed'): void {
  if (execution.phase !== 'bypassed') state.pending.delete(execution.key);
  execution.phase = phase;
  execution.input = NO_INPUT;
  execution.frame.active -= 1;
}

function complete(state: RunState, execution: Execution, event: Completed): void {
  const { loop, node } = execution;
  const gathered = loop && node?.behaviour.gather?.(loop.results, node.body?.nodes.length ?? 0);
  execution.output = gathered ?? event.output ?? null;
  execution.handle = event.handle;
  execution.seenUntil = event.seenUntil;
  if (!event.skipped) {
    if (isCounted(execution)) state.stepsCompleted += 1;
    state.lastOutput = execution.output;
  }
  execution.loop = undefined;
  close(state, execution, 'completed');
  // Copies, because a step's input or output may hold the objects as they were.
  if (event.variables) state.variables = { ...state.variables, ...event.variables };
  if (event.variables && (event.closes || state.answered)) noteFilled(state, event);
  if (event.state) {
    const before = isJsonObject(state.automation.state) ? state.automation.state : {};
    state.automation = { ...state.automation, state: { ...before, ...event.state } };
  }
  if (event.message !== undefined) state.message = event.message;
  if (event.ends) state.ending ??= { status: 'completed' };
}

function fail(state: RunState, execution: Execution, event: Failed): void {
  if (isCounted(execution) && !event.excused) state.stepsFailed += 1;
  execution.failure = event;
  close(state, execution, 'failed');
  if (event.then) {
    execution.output = { error: event.message, code: event.code };
    dropItems(state, execution);
    if (event.then === 'continue') state.tolerated ??= describeFailure(event);
  } else if (event.excused) {
    const status = event.rejected ? 'rejected' : 'blocked';
    execution.output = { status, code: event.code, reason: event.message };
  } else if (event.blocked && execution.frame === state.root) {
    const status = event.rejected ? 'rejected' : 'blocked_by_policy';
    state.ending ??= { status, error: describeFailure(event) };
  }
}
