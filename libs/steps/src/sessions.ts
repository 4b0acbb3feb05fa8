// What the steps that change a session have in common.
import type { SessionChange, SessionChoice } from '@playbus/contracts';
import { type Decision, done, skip } from './decision';
import { type InputOf, optional } from './fields/field';
import { identifier } from './fields/values';

export const WHICH_SESSION = {
  sessionId: optional(identifier("The session. Default: this run's own.")),
  subjectEntityId: optional(identifier('In its place: the newest active session on this entity.')),
  whenPlaybookId: optional(identifier('Only a session of the playbook with this id.')),
};

export const GRADING_OUTPUT = {
  status: '`updated`, or `skipped` if there is no such session.',
  sessionId: 'The session.',
  recorded: 'The keys of the criteria that got a grade.',
  skipped: 'What graded nothing, each as `{key, reason}`.',
};

export function sessionChoice(input: InputOf<typeof WHICH_SESSION>): SessionChoice {
  const { sessionId: id, subjectEntityId, whenPlaybookId: playbookId } = input;
  return { id, subjectEntityId, playbookId };
}

export function graded(change: SessionChange | null): Decision {
  if (!change) return skip({ status: 'skipped', sessionId: null, recorded: [], skipped: [] });
  const { sessionId, recorded, skipped } = change;
  return done({ status: 'updated', sessionId, recorded, skipped });
}

export function mockChange(): SessionChange {
  return { sessionId: 'mock', recorded: [], skipped: [] };
}
