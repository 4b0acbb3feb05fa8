import { done } from '../decision';
import { defineStep } from '../define-step';
import { duration, isoTime, millisecondsOf } from '../fields/time';

export const delay = defineStep({
  type: 'delay',
  summary: 'Hold this branch for a while. It occupies no worker, and survives a restart.',
  steers: true,
  fields: { duration: duration('How long.') },
  output: { status: '`delayed`.', duration: 'As given.', resumeAfter: 'When the wait was over.' },
  plan: ({ duration }, { startedAt }) => ({
    type: 'wait',
    until: startedAt + millisecondsOf(duration),
  }),
  expire: ({ duration }, { startedAt }) =>
    done({
      status: 'delayed',
      duration,
      resumeAfter: isoTime(startedAt + millisecondsOf(duration)),
    }),
});
