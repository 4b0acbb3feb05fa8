import { done } from '../decision';
import { defineStep } from '../define-step';
import { identifier } from '../fields/values';

export const goto = defineStep({
  type: 'goto',
  summary: 'Continue at another step. Going back starts a new pass, which `max_steps` bounds.',
  keyword: 'goto',
  only: 'sequence',
  steers: true,
  fields: { step: identifier('Its id, or `stepN`. It cannot be across the border of a loop.') },
  output: {},
  plan: () => done({}),
});
