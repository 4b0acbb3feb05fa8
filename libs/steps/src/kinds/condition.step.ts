import { defineStep } from '../define-step';
import { condition as test } from '../fields/expressions';
import { missingAs } from '../fields/field';

export const condition = defineStep({
  type: 'condition',
  summary: 'Take the `yes` or the `no` handle. As a `tool:`, it only gives its result.',
  keyword: 'if',
  steers: true,
  fields: { expression: missingAs('condition_missing_expression', test('What to test.')) },
  labels: ['trueLabel', 'falseLabel'],
  output: { result: 'Whether it holds.' },
  handles: () => ['yes', 'no'],
  plan: ({ expression: { holds } }) => ({
    type: 'done',
    output: { result: holds },
    handle: holds ? 'yes' : 'no',
  }),
});
