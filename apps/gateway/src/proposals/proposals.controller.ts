import { Body, Controller, Param, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import {
  type BulkDecisions,
  listProposals,
  type Proposal,
  type ProposalDecision,
  readProposal,
  Refusal,
  type ReviewedProposal,
} from '@playbus/contracts';
import { checkPerson } from '@playbus/policy';
import { undo } from '../actions/undo';
import { type Listing, listing } from '../edge/dto';
import { unlessRefused } from '../edge/errors';
import { type Caller, Route, Who } from '../edge/route';
import { Services } from '../edge/services';
import { ApproveDto, BulkDto, ProposalListQuery, RejectDto } from './proposal.dto';
import { Reviews } from './reviews';

@Controller('proposals')
@ApiTags('Proposals')
export class ProposalsController {
  constructor(
    private readonly services: Services,
    private readonly reviews: Reviews,
  ) {}

  @Route('GET', '', 'List the proposals that the caller may see, newest first')
  async list(
    @Who() { workspaceId, actor }: Caller,
    @Query() query: ProposalListQuery,
  ): Promise<Listing<'proposals', ReviewedProposal> & { hasMore: boolean }> {
    const { status = 'pending', runId, playbookId, mine, view, offset, page } = query;
    const found = await this.services.ask(listProposals, {
      workspaceId,
      actor,
      status: status === 'all' ? undefined : status,
      runId,
      definitionId: playbookId,
      mine: mine === 'true',
      offset: Number(offset ?? 0),
      ...page,
    });
    const items =
      view === 'basic'
        ? found.items
        : await Promise.all(found.items.map((proposal) => this.reviews.show(proposal)));
    return { ...listing('proposals', { ...found, items }), hasMore: found.nextCursor !== null };
  }

  @Route('GET', ':id', 'Read a proposal: its exact action, and why it is wanted')
  async read(
    @Who() { workspaceId, actor }: Caller,
    @Param('id') id: string,
  ): Promise<ReviewedProposal> {
    return this.reviews.show(await this.services.ask(readProposal, { workspaceId, actor, id }));
  }

  @Route('POST', ':id/approve', 'Approve a proposal, as it is or with edits')
  async approve(
    @Who() caller: Caller,
    @Param('id') id: string,
    @Body() { reason, note = reason, args: edits }: ApproveDto,
  ): Promise<Proposal> {
    return unlessRefused(
      await this.reviews.decide(caller, { id, status: 'approved', note, edits }),
    );
  }

  @Route('POST', ':id/reject', 'Reject a proposal')
  async reject(
    @Who() caller: Caller,
    @Param('id') id: string,
    @Body() { reason, note = reason }: RejectDto,
  ): Promise<Proposal> {
    return unlessRefused(await this.reviews.decide(caller, { id, status: 'rejected', note }));
  }

  @Route('POST', ':id/revert', 'Undo what an approved proposal did')
  async revert(@Who() caller: Caller, @Param('id') id: string): Promise<Proposal> {
    const request = { workspaceId: caller.workspaceId, actor: caller.actor, id };
    await this.services.ask(readProposal, request);
    await undo(this.services, caller, id);
    return this.services.ask(readProposal, request);
  }

  @Route('POST', 'approve', 'Approve several proposals, each on its own')
  approveAll(@Who() caller: Caller, @Body() body: BulkDto): Promise<BulkDecisions> {
    return this.decideAll(caller, 'approved', body);
  }

  @Route('POST', 'reject', 'Reject several proposals, each on its own')
  rejectAll(@Who() caller: Caller, @Body() body: BulkDto): Promise<BulkDecisions> {
    return this.decideAll(caller, 'rejected', body);
  }

  private async decideAll(
    caller: Caller,
    status: ProposalDecision['status'],
    { ids, reason, note = reason }: BulkDto,
  ): Promise<BulkDecisions> {
    unlessRefused(checkPerson(caller.actor, 'decide a proposal'));
    const results = [...new Set(ids)].map(async (id) => {
      const decided = await this.reviews.decide(caller, { id, status, note });
      if (decided instanceof Refusal) return { id, error: decided.message, code: decided.code };
      return { id, status: decided.status };
    });
    return { results: await Promise.all(results) };
  }
}
