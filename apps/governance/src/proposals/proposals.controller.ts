import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import {
  type Action,
  decideProposal,
  type InWorkspace,
  type JsonObject,
  listProposals,
  notFound,
  type Page,
  type PageRequest,
  type Proposal,
  type ProposalDecision,
  type ProposalFilter,
  type ProposalQuery,
  queryProposals,
  readProposal,
  Refusal,
  type Viewer,
  withdrawProposal,
  withdrawProposals,
} from '@playbus/contracts';
import { fillPage, isUuid, readPage } from '@playbus/event-store';
import { checkDecider } from '@playbus/policy';
import { Settings } from '@playbus/service';
import { DataSource, In, type SelectQueryBuilder } from 'typeorm';
import { Actions } from '../actions/actions';
import { type Sight, Sights } from '../actions/sight';
import { Decisions, ending } from './decisions';
import { type Filed, isFiled, toProposal } from './proposal';
import { ProposalRow } from './proposal.table';

const NAMED = ':me = ANY(proposal.decider_ids)';

function show(action: Filed, { actor }: Viewer, { role }: Sight): Proposal {
  return toProposal(action, !checkDecider({ ...action.filing, risk: action.risk }, actor, role));
}

function toRecord(proposal: Proposal): JsonObject {
  const { id, status, targetType, targetId, changeType, summary, ownerId, createdAt } = proposal;
  const { action, reasoning, recipient = null, runId = null } = proposal;
  return {
    ...{ id, status, targetType, targetId, changeType, summary, ownerId, recipient, createdAt },
    verb: action.verb,
    reasoning: reasoning.summary ?? null,
    runId,
    correlationId: runId,
  };
}

@Controller()
export class ProposalsController {
  constructor(
    private readonly database: DataSource,
    private readonly actions: Actions,
    private readonly decisions: Decisions,
    private readonly sights: Sights,
    private readonly settings: Settings,
  ) {}

  @Answers(readProposal)
  async read(request: Viewer & { id: string }): Promise<Proposal | Refusal> {
    const { workspaceId, id } = request;
    const action = await this.actions.find(workspaceId, id);
    const sight = await this.sights.of(request);
    const seen = isFiled(action) && sight.sees(action);
    return seen ? show(action, request, sight) : notFound('proposal', id);
  }

  @Answers(listProposals)
  async list(
    request: PageRequest & Viewer & ProposalFilter & { offset?: number },
  ): Promise<Page<Proposal> | Refusal> {
    const { status, runId, definitionId, mine, offset = 0 } = request;
    const sight = await this.sights.of(request);
    const query = this.seenBy(request, sight);
    for (const [name, value] of Object.entries({ status, runId, definitionId })) {
      if (value) query.andWhere({ [name]: value });
    }
    if (mine) query.andWhere(NAMED);
    const page = await readPage(query, { ...request, limit: offset + request.limit }, (row) => row);
    if (page instanceof Refusal) return page;
    const rest = { ...page, items: page.items.slice(offset) };
    return fillPage(rest, this.settings.limits.outputBytes, (rows) =>
      this.showAll(rows, request, sight),
    );
  }

  @Answers(queryProposals)
  async query(action: Action<ProposalQuery>): Promise<{ proposals: JsonObject[] }> {
    const { statuses, targetType, changeType, ids, runId, since, limit } = action.args;
    const sight = await this.sights.of(action);
    const query = this.seenBy(action, sight).orderBy('proposal.createdAt', 'DESC').limit(limit);
    if (statuses) query.andWhere({ status: In(statuses) });
    if (targetType) query.andWhere({ targetType });
    if (changeType) query.andWhere({ changeType });
    if (ids) query.andWhere({ id: In(ids.filter(isUuid)) });
    if (runId) query.andWhere({ runId: In([runId].filter(isUuid)) });
    if (since) query.andWhere('proposal.created_at >= :since', { since });
    return { proposals: (await this.showAll(await query.getMany(), action, sight)).map(toRecord) };
  }

  @Answers(decideProposal)
  async decide(wish: ProposalDecision): Promise<Proposal | Refusal> {
    const decided = await this.decisions.make(wish);
    return decided instanceof Refusal ? decided : toProposal(decided, false);
  }

  @Answers(withdrawProposals)
  async withdraw(request: InWorkspace & { runId: string; drafts: boolean }): Promise<null> {
    const { workspaceId, runId, drafts } = request;
    const rows = await this.database.manager.find(ProposalRow, {
      select: { workspaceId: true, id: true },
      where: { workspaceId, runId, status: 'pending', ...(!drafts && { waits: true }) },
    });
    await Promise.all(
      rows.map(async ({ id }) =>
        this.actions.change(await this.actions.get(workspaceId, id), (action, at) =>
          action.progress.status === 'pending'
            ? ending(action as Filed, 'withdrawn', { at, note: 'Its run has ended.' })
            : undefined,
        ),
      ),
    );
    return null;
  }

  @Answers(withdrawProposal)
  async withdrawOne(request: InWorkspace & { id: string; note: string }): Promise<null | Refusal> {
    const { workspaceId, id, note } = request;
    const found = await this.actions.find(workspaceId, id);
    if (!isFiled(found)) return notFound('proposal', id);
    const changed = await this.actions.change(found, (action, at) => {
      const { status, decision } = action.progress;
      if (status === 'pending') return ending(action as Filed, 'withdrawn', { at, note });
      return decision?.note === note ? undefined : this.decisions.tooLate(action);
    });
    return changed instanceof Refusal ? changed : null;
  }

  private seenBy({ workspaceId }: Viewer, sight: Sight): SelectQueryBuilder<ProposalRow> {
    return this.database
      .createQueryBuilder(ProposalRow, 'proposal')
      .where({ workspaceId })
      .andWhere(sight.where('proposal', `proposal.user_id = :me OR ${NAMED}`), {
        me: sight.userId,
      });
  }

  private async showAll(rows: ProposalRow[], viewer: Viewer, sight: Sight): Promise<Proposal[]> {
    // One may have been pruned since its row was read.
    const actions = await Promise.all(
      rows.map(({ workspaceId, id }) => this.actions.find(workspaceId, id)),
    );
    return Promise.all(actions.filter(isFiled).map((action) => show(action, viewer, sight)));
  }
}
