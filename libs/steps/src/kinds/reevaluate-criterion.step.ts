import { evaluateCriteria } from '@playbus/contracts';
import { perform } from '../decision';
import { defineStep } from '../define-step';
import { optional } from '../fields/field';
import { names } from '../fields/values';
import { graded, GRADING_OUTPUT, mockChange, sessionChoice, WHICH_SESSION } from '../sessions';

export const reevaluateCriterion = defineStep({
  type: 'reevaluate_criterion',
  summary: "Have a session's criteria graded by their verbs, or by the model.",
  isOutput: true,
  fields: {
    ...WHICH_SESSION,
    criterionKeys: optional(names('Default: all that a verb or the model checks.')),
  },
  output: GRADING_OUTPUT,
  performs: evaluateCriteria,
  plan: ({ criterionKeys, ...choice }) =>
    perform(evaluateCriteria, { ...sessionChoice(choice), criterionKeys }),
  finish: graded,
  mock: mockChange,
});
