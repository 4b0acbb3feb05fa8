import { triggerAutomation } from '@playbus/contracts';
import { awaitChild, CHILD_OUTPUT, childEnded, childTimedOut } from '../children';
import { perform } from '../decision';
import { defineStep } from '../define-step';
import { naming, optional } from '../fields/field';
import { duration } from '../fields/time';
import { identifier, object } from '../fields/values';

export const subAutomation = defineStep({
  type: 'sub_automation',
  summary: 'Run another automation and wait for it. The step fails if that run does.',
  fields: {
    automationId: naming('automation', identifier('Its id or name.')),
    payloadMapping: optional(object('What it reads as `trigger.payload`.')),
    awaitTimeout: optional(duration('The step fails if the run takes longer.')),
  },
  labels: ['automationName'],
  output: CHILD_OUTPUT,
  respell(source) {
    const { automationId, automationName } = source;
    return automationId || !automationName ? source : { ...source, automationId: automationName };
  },
  performs: triggerAutomation,
  plan: ({ automationId: automation, payloadMapping: payload }) =>
    perform(triggerAutomation, { automation, payload, awaited: true }),
  finish: (_launched, { awaitTimeout }, { startedAt }) => awaitChild(startedAt, awaitTimeout),
  signal: childEnded,
  expire: ({ awaitTimeout }) => childTimedOut(awaitTimeout),
  mock: () => ({ runId: 'mock' }),
});
