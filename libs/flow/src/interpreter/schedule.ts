// Moves a run as far as it goes without an answer. It keeps no agenda: what is due is read from
// the state, so a run that was rebuilt, paused or retried needs nothing special.
import type { FlowNode } from '../model';
import { onlyAwaitsPeople } from './approvals';
import { dueJump, edgeBehind, readiness } from './edges';
import type { Failed } from './events';
import { attemptAgain, beginStep, concludeLoop, skipStep } from './execute';
import { sinceAfter } from './situation';
import { type Execution, executionOf, firstFailure, type Frame, type LoopState } from './state';
import type { Turn } from './turn';

const ADDED_BEHIND = 'The run had passed this point before the step was added.';

/** Says whether the frame has come to its end. */
export function driveFrame(turn: Turn, frame: Frame): boolean {
  for (;;) {
    sweep(turn, frame);
    if (turn.halted) return false;
    const jump = frame.block.jumps.length > 0 ? dueJump(frame) : undefined;
    if (!jump) return frame.active === 0;
    if (!turn.mayGoOn()) return false;
    const { source, target } = jump.edge;
    const since = sinceAfter(turn.state, executionOf(frame, source.id));
    turn.record({ type: 'jumped', in: frame.key, to: target.id, since, reset: jump.reset });
  }
}

/** One sweep is enough, since a node comes after all that lead to it. */
function sweep(turn: Turn, frame: Frame): void {
  for (const node of frame.block.nodes) {
    if (turn.halted) return;
    const begun = frame.steps.get(node.id);
    if (!begun) consider(turn, frame, node);
    else if (begun.phase === 'approved') attemptAgain(turn, begun);
    const execution = node.body && frame.steps.get(node.id);
    if (execution?.phase === 'loop') driveLoop(turn, execution, node);
  }
}

function consider(turn: Turn, frame: Frame, node: FlowNode): void {
  const found = readiness(frame, node);
  if (found === 'waiting') return;
  if (found === 'dead') {
    turn.record({ type: 'bypassed', in: frame.key, at: turn.now, node: node.id });
    return;
  }
  const behind = edgeBehind(frame, node);
  if (behind) skipStep(turn, frame, node, ADDED_BEHIND, behind.handle);
  else beginStep(turn, frame, node);
}

function driveLoop(turn: Turn, execution: Execution, node: FlowNode): void {
  const loop = execution.loop as LoopState;
  for (const item of loop.open.values()) driveItem(turn, item);
  while (!turn.halted && loop.open.size < node.concurrency) {
    const index = (loop.woken[loop.resumed] ?? loop.again.at(-1))?.index ?? loop.next;
    if (index >= loop.items.length || !turn.mayGoOn()) break;
    turn.record({ type: 'entered', in: execution.frame.key, node: node.id, index });
    driveItem(turn, loop.open.get(index) as Frame);
  }
  if (turn.halted || loop.open.size > 0 || loop.parked.size > 0) return;
  concludeLoop(turn, execution, failuresOf(loop));
}

function driveItem(turn: Turn, item: Frame): void {
  if (driveFrame(turn, item)) turn.record({ type: 'left', in: item.key as string });
  else if (onlyAwaitsPeople(turn, item)) turn.record({ type: 'parked', in: item.key as string });
}

function failuresOf({ failed }: LoopState): [index: number, failure: Failed][] {
  return [...failed]
    .map(([index, item]): [number, Failed] => [index, firstFailure(item) as Failed])
    .sort(([left], [right]) => left - right);
}
