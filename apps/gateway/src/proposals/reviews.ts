import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Bus } from '@playbus/bus';
import {
  decideProposal,
  deleteEntity,
  type EntityChange,
  findEntity,
  findExcluded,
  type Intent,
  type JsonObject,
  type Proposal,
  type ProposalDecision,
  readProposal,
  Refusal,
  type ReviewedProposal,
  updateEntity,
} from '@playbus/contracts';
import { applyEdits, goesOutside, recipientsOf } from '@playbus/policy';
import type { Caller } from '../edge/route';
import { differenceOf } from './difference';

/** How long an approval waits for its action. Past that, it answers without `performedAt`. */
const OUTCOME_WAIT_MS = 10_000;

/** Governance calls nobody, so what a review needs of other services is fetched here. */
@Injectable()
export class Reviews {
  constructor(private readonly bus: Bus) {}

  async show(proposal: Proposal): Promise<ReviewedProposal> {
    const { workspaceId, status, risk, action } = proposal;
    const shown = (risk === 'gate' && ((action.args as JsonObject).next as JsonObject)) || action;
    const isUpdate = shown.verb === updateEntity.name;
    if (status !== 'pending' || (!isUpdate && shown.verb !== deleteEntity.name)) return proposal;
    const change = shown.args as unknown as EntityChange;
    const entity = await this.bus.ask(findEntity, { workspaceId, id: change.id });
    if (entity instanceof Refusal) return proposal;
    return { ...proposal, entity, difference: isUpdate ? differenceOf(entity, change) : undefined };
  }

  async decide(
    { workspaceId, actor, requestKey }: Caller,
    wish: Pick<ProposalDecision, 'id' | 'status' | 'note' | 'edits'>,
  ): Promise<Proposal | Refusal> {
    const request = { workspaceId, actor, requestKey, ...wish };
    const excluded = await this.excludedAfterEdits(request);
    let proposal = await this.bus.ask(decideProposal, { ...request, excluded });
    const deadline = Date.now() + OUTCOME_WAIT_MS;
    for (let pauseMs = 10; isUnderWay(proposal) && Date.now() < deadline; pauseMs *= 1.3) {
      await sleep(pauseMs);
      proposal = await this.bus.ask(readProposal, { workspaceId, actor, id: wish.id });
    }
    return proposal;
  }

  /** Whatever is wrong with the request is left for governance to refuse. */
  private async excludedAfterEdits(request: ProposalDecision): Promise<Intent['excluded']> {
    const { workspaceId, actor, id, edits } = request;
    if (!edits) return undefined;
    const proposal = await this.bus.ask(readProposal, { workspaceId, actor, id });
    if (proposal instanceof Refusal) return undefined;
    const { verb, args } = proposal.action;
    const kinds = proposal.guardrails?.excludeRecipientsIn ?? [];
    const recipients = recipientsOf(verb, applyEdits(verb, args, edits));
    if (kinds.length === 0 || recipients.length === 0) return undefined;
    return this.bus.expect(findExcluded, { workspaceId, kinds, recipients });
  }
}

/** An errand inside Playbus is over in moments, and its approver should then read its result. */
function isUnderWay(proposal: Proposal | Refusal): boolean {
  if (proposal instanceof Refusal) return false;
  const { status, waits, risk, performedAt } = proposal;
  return status === 'approved' && !waits && !performedAt && !goesOutside(risk);
}
