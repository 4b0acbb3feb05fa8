import { randomUUID } from 'node:crypto';
import {
  type LaunchAnswer,
  type Launched,
  type PlaybookLaunch,
  runPlaybook,
  screenLaunch,
} from '@playbus/contracts';
import { checkPerson } from '@playbus/policy';
import { unlessRefused } from '../edge/errors';
import type { Caller } from '../edge/route';
import type { Services } from '../edge/services';
import { Proposed } from '../proposals/proposed';

const WAITING = {
  draft: 'An agent launched it, so nothing runs until a person accepts it',
  proposed: 'A policy rule asks first, so nothing runs until a person approves it',
};

function answerOf({ status, runId, sessionId, message, verbs }: Launched): LaunchAnswer {
  return {
    status: status === 'reused' ? 'running' : status,
    message: message ?? 'It has started.',
    run: { id: runId },
    session: { id: sessionId },
    verbs,
  };
}

/** A launch that becomes a proposal ends the request with 202. Its run will have the proposal's id. */
export async function launchPlaybook(
  services: Services,
  caller: Caller,
  wish: PlaybookLaunch,
): Promise<LaunchAnswer> {
  const { workspaceId, actor, requestKey: key = randomUUID() } = caller;
  if (wish.force) unlessRefused(checkPerson(actor, 'force a launch'));
  const screened = await services.ask(screenLaunch, { workspaceId, actor, key, args: wish });
  if (screened.status !== 'ready') return answerOf(screened);
  const { playbookId, name, sessionId, limit } = screened;
  const args = { ...wish, playbook: playbookId, name };
  // So that a rule for this playbook holds for its launch.
  const step = { definitionId: playbookId, definitionName: name, nodeId: 'launch' };
  const reasoning = limit ? { summary: `${limit}.` } : undefined;
  const terms = { step, reasoning, proposal: { waits: false, always: limit !== undefined } };
  try {
    const keyed = { ...caller, requestKey: key };
    return answerOf(await services.perform(keyed, runPlaybook, args, args, terms));
  } catch (error) {
    if (!(error instanceof Proposed)) throw error;
    const status = actor.kind === 'agent' && !limit ? 'draft' : 'proposed';
    const why = limit ? `${limit}, so nothing runs until a person approves it` : WAITING[status];
    const message = `${why}, as the proposal ${error.proposalId}.`;
    const answer: LaunchAnswer = { status, message, run: { id: key }, session: { id: sessionId } };
    throw new Proposed(error.proposalId, answer);
  }
}
