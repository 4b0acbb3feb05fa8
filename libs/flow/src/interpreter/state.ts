import type { Json, JsonObject, RunStatus, TranscriptEntry, WorkOrder } from '@playbus/contracts';
import type { ItemResult } from '@playbus/steps';
import type { Block, Flow, FlowNode } from '../model';
import type { Asked, Failed, Misfit } from './events';
import type { RunStart, StepKey } from './protocol';
import { withWebhookBody } from './webhook-body';

/** Only `evolve` changes it, and does so in place. */
export interface RunState {
  start: RunStart;
  startedAt?: number;
  variables: JsonObject;
  automation: JsonObject;
  root: Frame;
  /** The loop items that are under way or have failed, by key. */
  frames: Map<string, Frame>;
  /** The steps that await an outcome, a signal or an instant. */
  pending: Map<StepKey, Execution>;
  inFlight: number;
  /** How many steps wait for a person to decide. */
  undecided: number;
  /** Set if some still did when the run ended. */
  leftUndecided?: true;
  /** How many are approved, and wait for a place in their loop. */
  queued: number;
  /** The questions that are open, oldest first. Absent until one has been asked. */
  questions?: Map<StepKey, Asked & Partial<Misfit>>;
  /** The variables whose value is an answer: in which loop item it was given, and its slot. */
  answered?: Map<string, { in?: string; slot?: string }>;
  /** What waits for an outside agent or a person. Absent until something has. */
  work?: Map<StepKey, WorkOrder>;
  actions: number;
  items: number;
  stepsCompleted: number;
  stepsFailed: number;
  lastOutput: Json;
  message?: string;
  /** The first failure that `continueOnError` let pass. */
  tolerated?: string;
  pausedAt?: number;
  /** Its attempts wait for a place, and none has been made. */
  held?: true;
  /** Nothing new starts, and the run ends like this once no attempt is in flight. */
  ending?: Ending;
  ended?: Ending;
}

export interface Ending {
  status: RunStatus;
  message?: string;
  error?: string;
}

/** One walk through a block: the run's own, or a loop item's. */
export interface Frame {
  /** Absent for the run's own. */
  key?: string;
  block: Block;
  /** The loop, and which of its items this is. */
  parent?: Execution;
  index: number;
  item: Json;
  /** What became of each step in the current pass. */
  steps: Map<string, Execution>;
  /** How many of them have started and not ended. */
  active: number;
  /** How many steps have started, over all passes. */
  started: number;
  jumps: number;
  /** The steps that ran in an earlier pass, or that a jump aims at. */
  history?: Map<string, History>;
  /** After a Retry: the steps that had failed. */
  retried?: Set<string>;
  /** After a Retry: what those steps had noted, which they go on from. */
  transcripts?: Map<string, TranscriptEntry[]>;
}

export interface History {
  passes: number;
  /** The number of the jump that last reset the step. */
  jump: number;
  since: number;
  /** That jump aimed at it. */
  target: boolean;
}

export interface Execution {
  key: StepKey;
  nodeId: string;
  /** Absent only when a later version of the flow has dropped the step. */
  node: FlowNode | undefined;
  frame: Frame;
  phase:
    | 'attempt'
    | 'backoff'
    | 'wait'
    | 'question'
    | 'proposed'
    | 'approved'
    | 'loop'
    | 'completed'
    | 'failed'
    | 'bypassed';
  input: JsonObject;
  output: Json | undefined;
  handle: string | undefined;
  failure: Failed | undefined;
  startedAt: number;
  seenUntil: number | undefined;
  /** How many jumps its frame had made when it started. */
  jump: number;
  attempts: number;
  recoveries: number;
  /** `used` once the attempt that follows from it has begun. */
  approval: 'given' | 'used' | undefined;
  until: number | undefined;
  loop: LoopState | undefined;
  transcript: TranscriptEntry[] | undefined;
}

export interface LoopState {
  items: Json[];
  /** The first item that has never been entered. */
  next: number;
  open: Map<number, Frame>;
  /** The items that wait for a person. */
  parked: Map<number, Frame>;
  /** Those that have heard, in order. From `resumed` on, they wait for a place. */
  woken: Frame[];
  resumed: number;
  /** By index. This is all that is kept of a finished item. */
  results: ItemResult[];
  failed: Map<number, Frame>;
  /** The failed items that a Retry has yet to enter, last first. */
  again: Frame[];
}

/** Where and when a step's input is rendered. */
export interface Place {
  state: RunState;
  frame: Frame;
  now: number;
}

export function newFrame(block: Block, key?: string, parent?: Execution, index = 0): Frame {
  const item = parent?.loop?.items[index] ?? null;
  return { key, block, parent, index, item, steps: new Map(), active: 0, started: 0, jumps: 0 };
}

export function initialState(flow: Flow, start: RunStart): RunState {
  return {
    start: { ...start, trigger: withWebhookBody(start.trigger) },
    variables: start.variables ?? {},
    automation: start.automation ?? {},
    root: newFrame(flow.root),
    frames: new Map(),
    pending: new Map(),
    inFlight: 0,
    undecided: 0,
    queued: 0,
    actions: 0,
    items: 0,
    stepsCompleted: 0,
    stepsFailed: 0,
    lastOutput: null,
  };
}

export function frameOf(state: RunState, key: string | undefined): Frame {
  const frame = key === undefined ? state.root : state.frames.get(key);
  if (!frame) throw new Error(`An event names the loop item ${key}, which is not open.`);
  return frame;
}

export function executionOf(frame: Frame, nodeId: string): Execution {
  const execution = frame.steps.get(nodeId);
  if (!execution) throw new Error(`An event names the step ${nodeId}, which has not started.`);
  return execution;
}

/** It failed, and the flow does not go on from it. */
export function isStuck({ failure }: Execution): boolean {
  return failure !== undefined && failure.then === undefined;
}

/** It is stuck, and that is a failure of its frame. */
export function isFault(execution: Execution): boolean {
  return isStuck(execution) && !execution.failure?.excused;
}

/** Those that count against its retries. */
export function triesOf({ attempts, recoveries, approval }: Execution): number {
  return attempts - recoveries - (approval === 'used' ? 1 : 0);
}

export function isActive({ phase }: Execution): boolean {
  return phase !== 'completed' && phase !== 'failed' && phase !== 'bypassed';
}

/** The first in the block's order, so that it does not depend on which branch was faster. */
export function firstFailure(frame: Frame): Failed | undefined {
  for (const { id } of frame.block.nodes) {
    const execution = frame.steps.get(id);
    if (execution && isFault(execution)) return execution.failure;
  }
  return undefined;
}

export function describeFailure({ node, message, blocked, rejected }: Failed): string {
  if (rejected) return `Step "${node}" was not approved: ${message}`;
  return `Step "${node}" ${blocked ? 'was blocked' : 'failed'}: ${message}`;
}
