import { type JsonObject, type Limits, stringifyJson, type WorkPlan } from '@playbus/contracts';
import { asData } from '@playbus/expressions';
import { type Assignment, STEP_KINDS, type StepKind } from '@playbus/steps';
import { singleStepFlow } from './errand';
import type { Flow } from './model';

/** `goal` has its params marked as data already. */
export function goalAssignment(goal: string, plan: WorkPlan, subject?: JsonObject): Assignment {
  const part = (heading: string, items: unknown[]): string[] =>
    items.length > 0 ? [`${heading}\n${items.map((item) => stringifyJson(item)).join('\n')}`] : [];
  const instructions = [
    goal,
    ...(subject ? [`The subject: ${asData(stringifyJson(subject))}`] : []),
    ...part('The stages, of which the session starts in the first:', plan.stages),
    ...part('The criteria:', plan.criteria),
    ...part('The expected outputs:', plan.outputs),
  ].join('\n\n');
  return { agent: 'executor', instructions, isGoal: true };
}

/** The flow of a playbook that has only a goal, while a model works it: one agent step. */
export function goalFlow(assignment: Assignment, limits: Limits): Flow {
  return singleStepFlow('goal', STEP_KINDS.get('agent') as StepKind, assignment, limits);
}
