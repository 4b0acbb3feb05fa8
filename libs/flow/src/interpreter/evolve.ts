import type { Flow } from '../model';
import type { Jumped, RunEvent } from './events';
import { enterItem, leaveItem, parkItem } from './evolve-loop';
import { noteProblem } from './evolve-question';
import { reopen } from './evolve-retry';
import { approve, bypass, evolveStep } from './evolve-step';
import { executionOf, type Frame, frameOf, type RunState } from './state';

/** Folds one event into the state, in place. The state already holds the flow's blocks. */
export function evolve(_flow: Flow, state: RunState, event: RunEvent): RunState {
  if (event.type === 'held' || event.type === 'released') {
    state.held = event.type === 'held' || undefined;
    return state;
  }
  state.pausedAt = undefined;
  switch (event.type) {
    case 'began':
      state.startedAt = event.at;
      break;
    case 'bypassed':
      bypass(frameOf(state, event.in), event.node, event.at);
      break;
    case 'entered':
      enterItem(state, frameOf(state, event.in), event.node, event.index);
      break;
    case 'left':
      leaveItem(state, frameOf(state, event.in));
      break;
    case 'parked':
      parkItem(frameOf(state, event.in));
      break;
    case 'approved':
      approve(state, executionOf(frameOf(state, event.in), event.node));
      break;
    case 'refused':
      noteProblem(state, event.step, event);
      break;
    case 'jumped':
      startPass(frameOf(state, event.in), event);
      break;
    case 'paused':
      state.pausedAt = event.at;
      break;
    case 'ended':
      state.ended = event;
      state.pending.clear();
      state.questions = undefined;
      state.work?.clear();
      state.inFlight = 0;
      if (state.undecided > 0) state.leftUndecided = true;
      state.undecided = 0;
      state.queued = 0;
      break;
    case 'retried':
      state.ended = undefined;
      reopen(state, state.root);
      break;
    default:
      evolveStep(state, event);
  }
  return state;
}

function startPass(frame: Frame, { to, reset, since }: Jumped): void {
  const history = (frame.history ??= new Map());
  frame.jumps += 1;
  for (const id of reset) {
    const ran = frame.steps.get(id)?.phase !== 'bypassed';
    const passes = (history.get(id)?.passes ?? 0) + (ran ? 1 : 0);
    history.set(id, { passes, jump: frame.jumps, since, target: id === to });
    frame.steps.delete(id);
  }
}
