// What a proposal shows, and the events that it makes.
import {
  type Gate,
  type Intent,
  type Json,
  type JsonObject,
  type Proposal,
  type ProposalDecided,
  type ProposalNotice,
  type ProposalStatus,
} from '@playbus/contracts';
import { recipientsOf } from '@playbus/policy';
import { type ActionState, currentArgs, type Fact, type Filing } from '../actions/action';
import { summarize, targetOf } from './summary';

export type Filed = ActionState & { filing: Filing };

export function isFiled(action: ActionState | undefined): action is Filed {
  return action?.filing !== undefined;
}

export function toProposal(action: Filed, canDecide: boolean): Proposal {
  const { id, workspaceId, actor, cause, step, verb, risk, filing, progress, createdAt } = action;
  const { ownWish: _, ...terms } = filing;
  const { status = 'pending', decision, performedAt, result, error } = progress;
  const args = currentArgs(action);
  const shown = (risk === 'gate' && (args as unknown as Gate).next) || { verb, args };
  const recipients = recipientsOf(shown.verb, shown.args);
  return {
    id,
    workspaceId,
    status,
    summary: summarize(verb, args),
    action: { verb, args },
    originalArgs: decision?.args === undefined ? undefined : (action.args as Json),
    risk,
    ...targetOf(verb, args),
    recipient: recipients[0],
    recipients,
    runId: cause?.runId,
    actor,
    step,
    reasoning: action.reasoning ?? {},
    ...terms,
    canDecide: canDecide && status === 'pending',
    decidedBy: decision?.by,
    decidedAt: decision?.at,
    note: decision?.note,
    performedAt,
    result,
    error,
    createdAt,
  };
}

/** Every member can read events, so they hold no arguments, recipients or notes. */
function publicData(action: Filed, proposalStatus: ProposalStatus): JsonObject {
  const { id: proposalId, verb, args, filing, cause, step, personal } = action;
  const { targetId, ...target } = targetOf(verb, args);
  const known = { proposalId, proposalStatus, verb, ...target };
  if (personal) return known;
  const run = { runId: cause?.runId ?? null, definitionId: step?.definitionId ?? null };
  return { ...known, targetId, ownerId: filing.ownerId, ...run };
}

/** A phase of the change that the proposal is about. */
export function phase(action: Filed, name: string, status: ProposalStatus): Fact {
  const data = publicData(action, status);
  const subjectId = typeof data.targetId === 'string' ? data.targetId : action.id;
  return {
    type: `${data.targetType as string}.${data.changeType as string}.${name}`,
    subjectId,
    data,
  };
}

function proposalEvent(action: Filed, happening: string, status: ProposalStatus): Fact {
  const data = publicData(action, status);
  return { type: `proposal.${happening}.completed`, subjectId: action.id, data };
}

export function filingFacts(action: Filed): Fact[] {
  const { id: proposalId, verb, args, filing, cause } = action;
  const approverIds = [...new Set([filing.ownerId, ...filing.approverIds])];
  const summary = summarize(verb, args);
  const detail: ProposalNotice = {
    notice: { proposalId, summary, approverIds, runId: cause?.runId },
  };
  const created = proposalEvent(action, 'created', 'pending');
  return [
    phase(action, 'requested', 'pending'),
    // Nobody is asked for anything about a held send.
    filing.releaseAt ? created : { ...created, detail, deliverTo: ['notifications'] },
  ];
}

function errandOf(action: Filed): Intent {
  const { workspaceId, actor, cause, id: key, verb, owner, risk, step, filing } = action;
  const args = currentArgs(action);
  return {
    workspaceId,
    actor,
    cause,
    key,
    verb,
    owner,
    risk,
    args,
    unedited: action.progress.decision?.args === undefined ? undefined : action.args,
    step,
    guardrails: filing.guardrails,
  };
}

export type Ending = ProposalDecided['decided']['status'];

/** For an action whose progress already holds the decision. */
export function endingFacts(action: Filed, status: Ending): Fact[] {
  const { id: proposalId, filing, cause, step, risk, progress } = action;
  const waiting =
    filing.waits && cause && step?.key ? { runId: cause.runId, step: step.key } : undefined;
  const performs = status === 'approved' && risk !== 'gate';
  const errand = performs && !filing.waits ? errandOf(action) : undefined;
  const { by, note } = progress.decision ?? {};
  const detail: ProposalDecided = { decided: { proposalId, status, by, note, waiting, errand } };
  const ended = proposalEvent(action, status, status);
  const told: Fact = waiting || errand ? { ...ended, detail, deliverTo: ['execution'] } : ended;
  if (performs) return [told];
  // A gate has no handler to log its last phases.
  const phases = status === 'approved' ? ['validated', 'completed'] : ['denied'];
  return [told, ...phases.map((name) => phase(action, name, status))];
}
