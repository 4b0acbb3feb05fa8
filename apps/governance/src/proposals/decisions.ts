import { Injectable } from '@nestjs/common';
import {
  invalidField,
  type Json,
  type JsonObject,
  notFound,
  type ProposalDecision,
  Refusal,
  sameJson,
} from '@playbus/contracts';
import { applyEdits, checkDecider, checkRecipients, countersOf, countsAs } from '@playbus/policy';
import type { ActionState, Progress } from '../actions/action';
import { Actions, type Step } from '../actions/actions';
import { Counters } from '../limits/counters';
import { CurrentRights } from '../users/current-rights';
import { Users } from '../users/users';
import { type Ending, endingFacts, type Filed, isFiled } from './proposal';

export function ending(action: Filed, status: Ending, decision: Progress['decision']): Step {
  const progress: Progress = { outcome: status, status, decision };
  if (status === 'approved' && action.risk === 'gate') progress.performedAt = decision?.at;
  return { progress, facts: endingFacts({ ...action, progress }, status) };
}

/** What the clock does to a pending proposal: it expires, or if it is a held send, it goes. */
export function overdue(action: ActionState, time: string): Step | undefined {
  if (!isFiled(action) || action.progress.status !== 'pending') return undefined;
  const { releaseAt, expiresAt } = action.filing;
  if (releaseAt && releaseAt <= time) return ending(action, 'approved', { at: time });
  return expiresAt && expiresAt <= time ? ending(action, 'expired', { at: time }) : undefined;
}

/** A person's decisions. */
@Injectable()
export class Decisions {
  constructor(
    private readonly actions: Actions,
    private readonly rights: CurrentRights,
    private readonly users: Users,
    private readonly counters: Counters,
  ) {}

  async make(wish: ProposalDecision): Promise<Filed | Refusal> {
    const { workspaceId, id, actor, requestKey } = wish;
    const found = await this.actions.find(workspaceId, id);
    if (!isFiled(found)) return notFound('proposal', id);
    const { user: role } = await this.rights.of(wish);
    const refusal = checkDecider({ ...found.filing, risk: found.risk }, actor, role);
    if (refusal) return refusal;
    // Its time may be up before the timer has come round to it.
    if (overdue(found, new Date().toISOString())) await this.actions.change(found, overdue);
    const decided = await this.actions.change(
      found,
      (action, time) => {
        const { status, decision } = action.progress;
        if (status === 'pending') return this.decide(action as Filed, wish, time);
        return requestKey && decision?.requestKey === requestKey ? undefined : this.tooLate(action);
      },
      actor,
    );
    return decided as Filed | Refusal;
  }

  private async decide(action: Filed, wish: ProposalDecision, at: string): Promise<Step | Refusal> {
    const { status, note, edits, excluded, actor, requestKey } = wish;
    const { workspaceId, verb, filing } = action;
    const decision = { at, by: actor.userId, note, requestKey };
    if (status === 'rejected') return ending(action, status, decision);
    const args = edits ? applyEdits(verb, action.args as Json, edits) : (action.args as Json);
    if (args instanceof Refusal) return args;
    const unchanged = sameJson(args, action.args as Json);
    const { body, text } = args as JsonObject;
    if (filing.needsEdit && (unchanged || (body ?? text) === '')) {
      const message = `This draft must be edited before it is approved. ${filing.needsEdit}`;
      return invalidField('args', 'edit_required', message);
    }
    if (unchanged) return ending(action, status, decision);
    const counts =
      checkRecipients({ verb, args, guardrails: filing.guardrails, excluded }) ??
      (await this.counters.count(workspaceId, this.addedCounters(action, args), at));
    if ('decision' in counts) return new Refusal('forbidden', counts.code, counts.reason);
    return { ...ending(action, status, { ...decision, args }), others: counts };
  }

  /** Those of the recipients whom the edit adds. The rest counted the action when it was filed. */
  private addedCounters(action: Filed, args: Json): ReturnType<typeof countersOf> {
    const { verb, risk, step, filing } = action;
    const { guardrails, ownerId, releaseAt } = filing;
    const kind = countsAs(
      { verb, risk, guardrails },
      { decision: 'propose', holdMs: releaseAt ? 0 : undefined },
    );
    if (!kind) return [];
    const counted = { verb, step, guardrails, kind, owner: { id: ownerId, handle: ownerId } };
    const before = new Set(countersOf({ ...counted, args: action.args }).map(({ name }) => name));
    return countersOf({ ...counted, args }).filter(({ name }) => !before.has(name));
  }

  async tooLate({ workspaceId, progress }: ActionState): Promise<Refusal> {
    const { status, decision } = progress;
    const ended = status === 'approval_failed' || status === 'reverted' ? 'approved' : status;
    const user = decision?.by ? await this.users.find(workspaceId, decision.by) : undefined;
    const how = ended === 'expired' ? 'expired' : `was already ${ended}`;
    const message = `This proposal ${how}${user ? ` by ${user.handle}` : ''} at ${decision?.at}.`;
    const why = ended === 'withdrawn' && decision?.note ? ` ${decision.note}` : '';
    return new Refusal('conflict', `already_${ended}`, message + why);
  }
}
