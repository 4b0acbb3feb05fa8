import { done } from '../decision';
import { defineStep } from '../define-step';

export const trigger = defineStep({
  type: 'trigger',
  summary: "Where a graph starts. The definition's `triggerConfig` alone decides when.",
  only: 'graph',
  steers: true,
  fields: {},
  labels: ['triggerType', 'config'],
  output: {},
  plan: () => done({}),
});
