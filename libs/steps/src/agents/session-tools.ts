// The tools with which an agent works the session of its own run.
import {
  type JsonObject,
  postEvidence,
  readEvidence,
  Refusal,
  type Tool,
  updateSession,
} from '@playbus/contracts';
import { fail, type Failure, type Perform, perform } from '../decision';

export interface SessionTool extends Tool {
  plan(input: JsonObject): Perform | Failure | { type: 'handover'; reason: string };
}

function withText(
  name: string,
  description: string,
  field: string,
  plan: (text: string) => ReturnType<SessionTool['plan']>,
): SessionTool {
  return {
    name,
    description,
    parameters: { type: 'object', properties: { [field]: { type: 'string' } }, required: [field] },
    plan: ({ [field]: text }) =>
      typeof text === 'string' && text.trim()
        ? plan(text)
        : fail('invalid_input', `"${field}" must be text.`),
  };
}

const evidence: SessionTool = {
  name: 'post_evidence',
  description: 'Post evidence for the criteria of this session, each under its evidenceKey.',
  parameters: {
    type: 'object',
    properties: {
      evidence: {
        type: 'object',
        additionalProperties: {
          type: 'object',
          properties: { passed: { type: 'boolean' }, detail: { type: 'string' } },
          required: ['passed'],
        },
      },
    },
    required: ['evidence'],
  },
  plan(input) {
    if (typeof input.evidence !== 'object' || !input.evidence || Array.isArray(input.evidence))
      return fail('invalid_input', '"evidence" must be an object.');
    const read = readEvidence(input.evidence);
    return read instanceof Refusal
      ? fail(read.code, read.message)
      : perform(postEvidence, { evidence: read });
  },
};

export const SESSION_TOOLS: SessionTool[] = [
  withText('move_to_stage', 'Move this session to the stage with this key.', 'stage', (stage) =>
    perform(updateSession, { currentStage: stage }),
  ),
  evidence,
  withText('finish_output', 'Mark an expected output as done, by its label.', 'label', (label) =>
    perform(updateSession, { outcomeKey: label }),
  ),
  withText(
    'hand_over',
    'Stop, and leave the session open for a person. Say what they must do.',
    'reason',
    (reason) => ({ type: 'handover', reason }),
  ),
];
