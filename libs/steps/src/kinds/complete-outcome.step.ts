import { type SessionChange, updateSession } from '@playbus/contracts';
import { done, perform, skip } from '../decision';
import { defineStep } from '../define-step';
import { identifier } from '../fields/values';
import { mockChange, sessionChoice, WHICH_SESSION } from '../sessions';

export const completeOutcome = defineStep({
  type: 'complete_outcome',
  summary: "Mark one of a session's expected outputs as done.",
  isOutput: true,
  fields: {
    ...WHICH_SESSION,
    outcomeKey: identifier('Its label, or its kind if no other has that kind.'),
  },
  output: {
    status: '`updated`, or `skipped` if there is no such session.',
    sessionId: 'The session.',
  },
  performs: updateSession,
  plan: ({ outcomeKey, ...choice }) =>
    perform(updateSession, { ...sessionChoice(choice), outcomeKey }),
  finish: (change: SessionChange | null) =>
    change
      ? done({ status: 'updated', sessionId: change.sessionId })
      : skip({ status: 'skipped', sessionId: null }),
  mock: mockChange,
});
