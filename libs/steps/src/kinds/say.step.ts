import { defineStep } from '../define-step';
import { spoken } from '../fields/field';
import { text } from '../fields/values';

export const say = defineStep({
  type: 'say',
  summary: "Tell whoever follows the run something. The latest becomes the run's `message`.",
  keyword: 'say',
  steers: true,
  fields: { message: spoken(text('What to say.')) },
  output: { message: 'As said.' },
  plan: ({ message }) => ({ type: 'done', output: { message }, message }),
});
