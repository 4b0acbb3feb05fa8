import { defineStep } from '../define-step';
import { text } from '../fields/values';

export const say = defineStep({
  type: 'say',
  summary: "Tell whoever follows the run something. The latest becomes the run's `message`.",
  keyword: 'say',
  steers: true,
  fields: { message: text('What to say.') },
  output: { message: 'As said.' },
  plan: ({ message }) => ({ type: 'done', output: { message }, message }),
});
