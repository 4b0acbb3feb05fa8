import type { Asked, Completed, Misfit } from './events';
import { wakeItem } from './evolve-loop';
import type { StepKey } from './protocol';
import type { Execution, RunState } from './state';

export function openQuestion(state: RunState, execution: Execution, asked: Asked): void {
  execution.phase = 'question';
  execution.until = asked.until;
  state.pending.set(execution.key, execution);
  (state.questions ??= new Map()).set(execution.key, asked);
}

export function noteProblem(
  { questions }: RunState,
  step: StepKey,
  { problem, partial }: Misfit,
): void {
  const asked = questions?.get(step);
  if (asked) questions?.set(step, { ...asked, problem, partial: partial ?? asked.partial });
}

export function closeQuestion(state: RunState, { key, frame }: Execution): void {
  state.questions?.delete(key);
  wakeItem(frame);
}

export function noteFilled(state: RunState, { variables = {}, closes, in: item }: Completed): void {
  const answered = (state.answered ??= new Map());
  for (const name of Object.keys(variables)) {
    if (closes) answered.set(name, { in: item, slot: closes.answer?.slot });
    else answered.delete(name);
  }
}
