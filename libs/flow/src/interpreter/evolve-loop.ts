import type { ItemResult } from '@playbus/steps';
import type { Block } from '../model';
import {
  type Execution,
  executionOf,
  type Frame,
  isFault,
  type LoopState,
  newFrame,
  type RunState,
} from './state';

/** Stands in for the body of a loop that a later version of the flow has dropped. */
const NO_BODY: Block = { nodes: [], byId: new Map(), jumps: [] };

export function enterItem(state: RunState, outer: Frame, nodeId: string, index: number): void {
  const execution = executionOf(outer, nodeId);
  const loop = execution.loop as LoopState;
  if (index < loop.next) {
    const isWoken = loop.resumed < loop.woken.length;
    loop.open.set(index, (isWoken ? loop.woken[loop.resumed++] : loop.again.pop()) as Frame);
    return;
  }
  const key = `${execution.key}[${index}]`;
  const frame = newFrame(execution.node?.body ?? NO_BODY, key, execution, index);
  loop.next = index + 1;
  loop.open.set(index, frame);
  // Holds the item's place, so that items which end out of order leave no holes in the list.
  loop.results.push([]);
  state.frames.set(key, frame);
}

export function parkItem(frame: Frame): void {
  const loop = (frame.parent as Execution).loop as LoopState;
  loop.open.delete(frame.index);
  loop.parked.set(frame.index, frame);
}

/** Something has happened in this frame, so it needs a place again, as do the items around it. */
export function wakeItem(frame: Frame): void {
  const { parent, index } = frame;
  if (!parent?.loop?.parked.delete(index)) return;
  parent.loop.woken.push(frame);
  wakeItem(parent.frame);
}

export function leaveItem(state: RunState, frame: Frame): void {
  const loop = (frame.parent as Execution).loop as LoopState;
  loop.open.delete(frame.index);
  for (const execution of frame.steps.values()) {
    if (!isFault(execution)) continue;
    loop.failed.set(frame.index, frame);
    return;
  }
  loop.results[frame.index] = resultOf(frame);
  state.frames.delete(frame.key as string);
}

function resultOf(frame: Frame): ItemResult {
  const result: ItemResult = [];
  for (const { id } of frame.block.nodes) {
    const output = frame.steps.get(id)?.output;
    if (output !== undefined) result.push({ iteration: frame.index, nodeId: id, output });
  }
  return result;
}
