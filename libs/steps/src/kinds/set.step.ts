import { isJsonObject } from '@playbus/contracts';
import { defineStep } from '../define-step';
import { object } from '../fields/values';

export const set = defineStep({
  type: 'set',
  summary: 'Give variables their values. Each value reads the variables as they were before.',
  keyword: 'set',
  steers: true,
  fields: { variables: object('Each name with its value, such as `total: "{{ total + 1 }}"`.') },
  fills: ({ variables }) => (isJsonObject(variables) ? Object.keys(variables) : []),
  check({ variables }, report) {
    if (typeof variables !== 'string') return;
    report('invalid_field', ['variables'], 'The names of the variables must be written out.');
  },
  plan: ({ variables }) => ({ type: 'done', output: variables, variables }),
});
