import { parseTransform } from '@playbus/expressions';
import { done } from '../decision';
import { defineStep } from '../define-step';
import { expression } from '../fields/expressions';

export const transform = defineStep({
  type: 'transform',
  summary: 'Reshape a value with pipes.',
  fields: {
    expression: expression(
      'A template, then pipes: `{{ steps.find.entities }} | slice:3`.',
      parseTransform,
    ),
  },
  output: { result: 'The value after the last pipe.' },
  plan: ({ expression: result }) => done({ result }),
});
