import { Refusal, sameJson } from '@playbus/contracts';
import type { Block, Flow, FlowNode } from '../model';
import { type Advance, beginIfNew, proceed } from './advance';
import type { RunEvent } from './events';
import { evolve } from './evolve';
import type { RunStart } from './protocol';
import {
  executionOf,
  firstFailure,
  type Frame,
  frameOf,
  initialState,
  isFault,
  type RunState,
} from './state';
import { Turn } from './turn';

export interface PastRun {
  /** The version that it last ran on. */
  flow: Flow;
  start: RunStart;
  events: readonly RunEvent[];
}

/**
 * Continues a failed run on `flow`, at the steps that failed. From then on, fold all of its events,
 * the old ones and those returned, over `flow`.
 */
export function retryRun(
  from: PastRun,
  flow: Flow,
  clock: () => number,
): (Advance & { state: RunState }) | Refusal {
  const { before, finished } = replay(from);
  const refusal =
    whyNot(before) ?? mismatch(from.flow.root, flow.root, finished, failedNodes(before));
  if (refusal) return refusal;
  const state = initialState(flow, from.start);
  for (const event of from.events) evolve(flow, state, event);
  const turn = new Turn(flow, state, clock());
  turn.record({ type: 'retried', at: turn.now });
  beginIfNew(turn);
  return { state, ...proceed(turn) };
}

function replay({ flow, start, events }: PastRun): {
  before: RunState;
  finished: Set<FlowNode | undefined>;
} {
  const before = initialState(flow, start);
  const finished = new Set<FlowNode | undefined>();
  for (const event of events) {
    evolve(flow, before, event);
    if (event.type !== 'completed' && !(event.type === 'failed' && event.then)) continue;
    const execution = executionOf(frameOf(before, event.in), event.node);
    finished.add(execution.node);
    for (let loop = execution.frame.parent; loop; loop = loop.frame.parent) finished.add(loop.node);
  }
  return { before, finished };
}

function failedNodes({ root, frames }: RunState): Set<FlowNode | undefined> {
  const stuck = (frame: Frame): (FlowNode | undefined)[] =>
    [...frame.steps.values()].filter(isFault).map(({ node }) => node);
  return new Set([root, ...frames.values()].flatMap(stuck));
}

function refuse(code: string, message: string): Refusal {
  return new Refusal('conflict', code, message);
}

function whyNot({ ended, ending, root, startedAt }: RunState): Refusal | undefined {
  if (ended?.status !== 'failed') {
    return refuse(
      'run_not_failed',
      `Only a failed run can be retried; this one is ${ended?.status ?? 'not over'}.`,
    );
  }
  if (ending) return refuse('nothing_to_retry', 'An "end" step has closed this run.');
  if (startedAt === undefined || firstFailure(root)) return undefined;
  const message =
    'The run went on past its failed step (continueOnError), so nothing is left to do.';
  return refuse('nothing_to_retry', message);
}

function mismatch(
  before: Block,
  now: Block,
  finished: Set<FlowNode | undefined>,
  failed: Set<FlowNode | undefined>,
): Refusal | undefined {
  for (const old of before.nodes) {
    const isFinished = finished.has(old);
    if (!isFinished && !failed.has(old)) continue;
    const current = now.byId.get(old.id);
    if (!current || (isFinished && !isSameKind(old, current))) {
      const which = failed.has(old) ? 'failed' : 'finished';
      const where = current ? 'is another kind of step in' : 'cannot be found in';
      return refuse('step_missing', `The ${which} step "${old.id}" ${where} the current version.`);
    }
    if (isFinished && hasShifted(old, current, before, now)) {
      const message =
        `The finished step "${old.id}" has no id of its own, and the current version has moved ` +
        `others of its kind around it. Give it "id: ${old.id}" to retry this run.`;
      return refuse('step_missing', message);
    }
    const inner =
      isFinished && old.body && current.body && mismatch(old.body, current.body, finished, failed);
    if (inner) return inner;
  }
  return undefined;
}

function isSameKind(old: FlowNode, current: FlowNode): boolean {
  return old.behaviour.type === current.behaviour.type && old.implicit === current.implicit;
}

/**
 * Steps without an id are numbered within their kind. If the numbers have moved, a finished step
 * would run again under its new one, and another would be taken for done.
 */
function hasShifted(old: FlowNode, { unnamed }: FlowNode, before: Block, now: Block): boolean {
  const source = old.unnamed?.source;
  if (!unnamed || source === undefined) return false;
  const family = ({ nodes }: Block): FlowNode[] =>
    nodes.filter((node) => node.unnamed?.stem === unnamed.stem);
  if (sameJson(source, unnamed.source)) return false;
  const relatives = family(now);
  return (
    relatives.length !== family(before).length ||
    relatives.some((node) => sameJson(source, node.unnamed?.source))
  );
}
