import { Injectable } from '@nestjs/common';
import {
  maySee,
  notFound,
  type Page,
  type PageRequest,
  type Refusal,
  type Run,
  type RunFilter,
  type RunnableKind,
  type RunStatus,
  type RunStep,
  type RunSummary,
  tokensOf,
  type Visibility,
} from '@playbus/contracts';
import { isUuid, readPage } from '@playbus/event-store';
import { conversationOf, type RunEvent, withWebhookBody } from '@playbus/flow';
import { DataSource, IsNull, type Repository } from 'typeorm';
import { RunLoader } from '../driver/run-loader';
import { nextQuestion } from '../questions/choose-question';
import type { RunHeader, RunRef } from './run-record';
import { searchRuns } from './run-search';
import { RunRow, toRunSummary } from './run.table';

/** A definition keeps its kind, so one of its runs tells whether any can match. */
function isOfKind(kind: RunnableKind): string {
  return `run.definitionId = :${kind} AND run.kind = '${kind}' AND '${kind}' = (
    SELECT kind FROM execution.runs
    WHERE definition_id = :${kind} AND workspace_id = :workspaceId AND kind <> 'errand'
    ORDER BY created_at DESC LIMIT 1)`;
}

/** Told `= 'completed'`, PostgreSQL counts from `runs_by_name`, which visits rows in random order. */
function hasStatus(statuses: RunStatus[]): string {
  return statuses.every((status) => status === 'completed')
    ? "run.status BETWEEN 'completed' AND 'completed'"
    : 'run.status IN (:...statuses)';
}

/** Steps hold drafts, messages and actions, of which a member may see only their own. */
function stepsFor(memberId: string | undefined, { actor }: RunHeader, steps: RunStep[]): RunStep[] {
  if (!memberId || memberId === (actor.startedBy ?? actor.userId)) return steps;
  return steps.map((step) => ({ ...step, input: null, output: null, transcript: undefined }));
}

@Injectable()
export class RunQueries {
  private readonly rows: Repository<RunRow>;

  constructor(
    database: DataSource,
    private readonly loader: RunLoader,
  ) {
    this.rows = database.getRepository(RunRow);
  }

  async list(request: PageRequest & RunFilter): Promise<Page<RunSummary> | Refusal> {
    const { workspaceId, automationId, playbookId, statuses, subjectId, since, visibleTo } =
      request;
    const query = this.rows
      .createQueryBuilder('run')
      .where({ workspaceId })
      .andWhere("run.kind <> 'errand'");
    if (visibleTo)
      query.andWhere('(run.privateTo IS NULL OR run.privateTo = :visibleTo)', { visibleTo });
    const unknown = [automationId, playbookId].find((id) => id && !isUuid(id));
    if (unknown) return notFound('automation or playbook', unknown);
    if (automationId)
      query.andWhere(isOfKind('automation'), { automation: automationId, workspaceId });
    if (playbookId) query.andWhere(isOfKind('playbook'), { playbook: playbookId, workspaceId });
    if (statuses?.length) query.andWhere(hasStatus(statuses), { statuses });
    if (subjectId) query.andWhere({ subjectId });
    if (request.parentRunId) query.andWhere({ parentId: request.parentRunId });
    if (since) query.andWhere('run.createdAt >= :since', { since });
    if (request.q) return searchRuns(query, request.q, request);
    return readPage(query, request, toRunSummary);
  }

  async summary({ workspaceId, id }: RunRef): Promise<RunSummary | Refusal> {
    const row = isUuid(id) && (await this.rows.findOneBy({ workspaceId, id }));
    return row ? toRunSummary(row) : notFound('run', id);
  }

  async read({
    workspaceId,
    id,
    visibleTo,
    memberId,
    readerId,
  }: RunRef & Visibility & { readerId?: string }): Promise<Run | Refusal> {
    // The row first: the steps then are never behind the status.
    const row = isUuid(id) && (await this.rows.findOneBy({ workspaceId, id }));
    const shown = row && row.kind !== 'errand' && maySee(visibleTo, row.privateTo);
    const history = shown && (await this.loader.history({ workspaceId, id: row.id }));
    if (!row || !history) return notFound('run', id);
    const { machine, header } = await this.loader.restore({ workspaceId, id: row.id }, history);
    const questions = machine.questions();
    const steps = machine.steps(history.events);
    const transcripts = steps.flatMap(({ transcript = [] }) => transcript);
    return {
      ...toRunSummary(row),
      trigger: withWebhookBody(header.start.trigger),
      chain: header.chain,
      variables: machine.variables(),
      steps: stepsFor(memberId, header, steps),
      usage: transcripts.length > 0 ? tokensOf(transcripts) : undefined,
      question: nextQuestion(questions, readerId),
      asks: machine.asks ?? false,
      questions,
      conversation: header.flowless ? [] : conversationOf(history.events as RunEvent[]),
    };
  }

  unfinishedChildren({ workspaceId, id }: RunRef): Promise<RunRef[]> {
    return this.rows.find({
      select: { workspaceId: true, id: true },
      where: { workspaceId, parentId: id, completedAt: IsNull() },
    });
  }
}
