import { type Json, type SessionChange, updateSession } from '@playbus/contracts';
import { z } from 'zod';
import { type Decision, done, fail, perform, skip } from '../decision';
import { defineStep } from '../define-step';
import { optional } from '../fields/field';
import { identifier, typed } from '../fields/values';
import { mockChange, sessionChoice, WHICH_SESSION } from '../sessions';

type GateEnd = { sessionId: string; toStage: string; outcome: string; note: string | null };

const UNMOVED = { stageChanged: false, toStage: null, stageGated: false };

const output = z.strictObject({
  kind: z.string().min(1).max(200),
  label: z.string().min(1).max(500),
  icon: z.string().max(200).optional(),
});

function gateEnded(value: Json): Decision {
  const { sessionId, toStage, outcome, note } = value as GateEnd;
  if (outcome === 'approved')
    return done({ status: 'updated', sessionId, stageChanged: true, toStage, stageGated: false });
  const why = note ? `: ${note}` : '.';
  return fail('gate_failed', `The gate of the stage "${toStage}" was ${outcome}${why}`);
}

export const sessionUpdate = defineStep({
  type: 'session_update',
  summary:
    "Move a session to a stage, or note an output. At a human gate of the run's own session, the step waits, and fails unless the gate is approved.",
  isOutput: true,
  fields: {
    ...WHICH_SESSION,
    currentStage: optional(identifier('The key of the stage to enter.')),
    addOutput: optional(typed(output, '{kind, label, icon?}', 'Something that has been made.')),
  },
  unsupported: ['grantStatus'],
  output: {
    status: '`updated`, or `skipped` if there is no such session.',
    sessionId: 'The session.',
    stageChanged: 'Whether it entered a stage.',
    toStage: 'That stage, which after a failed check is the one under `onFail`.',
    stageGated: 'True if a gate holds it, or sent it back.',
  },
  check({ currentStage, addOutput }, report) {
    if (currentStage === undefined && addOutput === undefined)
      report('missing_field', [], 'session_update needs "currentStage" or "addOutput".');
  },
  performs: updateSession,
  plan: ({ currentStage, addOutput, ...choice }) =>
    perform(updateSession, { ...sessionChoice(choice), currentStage, addOutput }),
  finish(change: SessionChange | null) {
    if (!change) return skip({ status: 'skipped', sessionId: null, ...UNMOVED });
    const { sessionId, toStage = null, proposalId, sentBack, awaited } = change;
    if (awaited) return { type: 'wait' };
    const stageGated = Boolean(proposalId ?? sentBack);
    return done({ status: 'updated', sessionId, stageChanged: !!toStage, toStage, stageGated });
  },
  signal: gateEnded,
  mock: ({ currentStage }) => ({ ...mockChange(), toStage: currentStage }),
});
