import { fail as failure } from '../decision';
import { defineStep } from '../define-step';
import { text } from '../fields/values';

export const fail = defineStep({
  type: 'fail',
  summary: 'Fail on purpose. Inside a loop, this fails the item.',
  keyword: 'fail',
  steers: true,
  fields: { message: text('Why.') },
  output: {},
  plan: ({ message }) => failure('failed', message),
});
