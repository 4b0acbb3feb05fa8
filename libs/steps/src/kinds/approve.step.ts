import { type Gate, type JsonObject, passGate } from '@playbus/contracts';
import { z } from 'zod';
import { done, perform } from '../decision';
import { defineStep, type StepKind } from '../define-step';
import { type Field, optional, spoken } from '../fields/field';
import { duration, millisecondsOf } from '../fields/time';
import { users } from '../fields/user';
import { text } from '../fields/values';

export const approve = defineStep({
  type: 'approve',
  summary:
    "Wait until a person lets the run go on. They see the next step's action, which then needs no second approval.",
  keyword: 'approve',
  steers: true,
  showsNext: true,
  fields: {
    message: optional(spoken(text('The question.'))),
    approvers: optional(
      users('Who may decide, beside admins. Default: whoever started or owns the run.'),
    ),
    expires: optional(duration('After this long it counts as rejected. Default: never.')),
  },
  aliases: { instructions: 'message', timeout: 'expires' },
  output: {
    status: '`approved`.',
    proposalId: 'The proposal.',
    by: 'The id of the user who approved it.',
    note: 'What they wrote, or null.',
  },
  performs: passGate,
  plan(input) {
    const { message, approvers, expires, next } = input as typeof input & Pick<Gate, 'next'>;
    const expiresInMs = expires === undefined ? undefined : millisecondsOf(expires);
    return {
      ...perform(passGate, { message: message || 'May this run go on?', next }),
      proposal: { always: true, waits: true, approvers, expiresInMs },
    };
  },
  finish: (approval: JsonObject) => done({ status: 'approved', ...approval }),
  mock: () => ({ proposalId: 'mock', by: null, note: null }),
});

const marker: Field<undefined> = {
  schema: z.literal(true),
  expects: 'true',
  description: 'Makes the step a gate.',
  required: true,
  compile: () => () => undefined,
};

export const requireApproval: StepKind = {
  ...approve,
  type: 'require_approval',
  summary: "Finqu's way to write `approve`. Without `instructions`, the question is its `name`.",
  keyword: 'require_approval',
  only: 'sequence',
  fields: { require_approval: marker, ...approve.fields },
  labels: ['name'],
  respell: ({ name, ...source }) => (name ? { message: name, ...source } : source),
};
