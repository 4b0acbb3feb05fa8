import { postEvidence as post, readEvidence, Refusal } from '@playbus/contracts';
import { fail, perform } from '../decision';
import { defineStep } from '../define-step';
import { object } from '../fields/values';
import { graded, GRADING_OUTPUT, mockChange, sessionChoice, WHICH_SESSION } from '../sessions';

export const postEvidence = defineStep({
  type: 'post_evidence',
  summary: "Grade those of a session's criteria that are checked by evidence.",
  isOutput: true,
  fields: {
    ...WHICH_SESSION,
    evidence: object('For each `evidenceKey`, `{passed, detail?}`. `passed` is true or false.'),
  },
  output: GRADING_OUTPUT,
  performs: post,
  plan({ evidence: given, ...choice }) {
    const evidence = readEvidence(given);
    if (evidence instanceof Refusal) return fail(evidence.code, evidence.message);
    return perform(post, { ...sessionChoice(choice), evidence });
  },
  finish: graded,
  mock: mockChange,
});
