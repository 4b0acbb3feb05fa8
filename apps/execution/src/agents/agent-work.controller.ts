import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import {
  type Action,
  type AgentPlan,
  type AgentWork,
  asStepAction,
  type Brief,
  type ById,
  invalidField,
  type InWorkspace,
  type JsonObject,
  listWork,
  notFound,
  type Page,
  type PageRequest,
  readWork,
  Refusal,
  type ReportedWork,
  reportWork,
  startAgent,
  stringifyJson,
  takeWork,
  type Visibility,
  type WorkFilter,
  type WorkReport,
  type WorkTake,
} from '@playbus/contracts';
import { EventLog, isUuid, readPage } from '@playbus/event-store';
import { DataSource, type SelectQueryBuilder } from 'typeorm';
import { z } from 'zod';
import { RunDriver } from '../driver/run-driver';
import { Briefings } from './briefings';
import { type Lease, WORK_LEASED } from './offers';
import { toWork, WorkRow } from './work.table';

const LEASE_SECONDS = 900;

type WorkAction = Action<{ id: string } & Visibility & WorkTake & WorkReport>;

interface Leased {
  work: AgentWork;
  step: string;
}

function checkResult({ outputSchema }: AgentWork, { result }: WorkReport): Refusal | undefined {
  if (!outputSchema || result === undefined) return undefined;
  // zod takes no bigint for a number, so it checks a rounded copy.
  const { error } = z.fromJSONSchema(outputSchema).safeParse(JSON.parse(stringifyJson(result)));
  if (!error) return undefined;
  const message = `The result does not fit the step's output schema. ${z.prettifyError(error)}`;
  return invalidField('result', 'invalid_result', message);
}

@Controller()
export class AgentWorkController {
  constructor(
    private readonly database: DataSource,
    private readonly log: EventLog,
    private readonly driver: RunDriver,
    private readonly briefings: Briefings,
  ) {}

  @Answers(startAgent)
  start(action: Action<AgentPlan>): Promise<Brief | Refusal> {
    const { workspaceId, step, args } = asStepAction(action);
    return this.briefings.prepare(workspaceId, step.definitionId, args);
  }

  @Answers(listWork)
  list(request: PageRequest & Visibility & WorkFilter): Promise<Page<AgentWork> | Refusal> {
    const { runId, sessionId, status } = request;
    const now = new Date();
    const query = this.seen(request);
    if (runId) query.andWhere({ runId });
    if (sessionId) query.andWhere({ sessionId });
    if (status) {
      const held = status === 'taken';
      query.andWhere('COALESCE(work.leaseUntil > :now, FALSE) = :held', { now, held });
    }
    return readPage(query, request, (row) => toWork(row, now.getTime()));
  }

  @Answers(readWork)
  async read(request: ById & Visibility): Promise<AgentWork | Refusal> {
    const row = await this.find(request);
    return row instanceof Refusal ? row : toWork(row);
  }

  @Answers(takeWork)
  async take(action: WorkAction): Promise<AgentWork | Refusal> {
    const leased = await this.lease(action);
    return leased instanceof Refusal ? leased : leased.work;
  }

  @Answers(reportWork)
  async report(action: WorkAction): Promise<ReportedWork | Refusal> {
    const { workspaceId, actor, key, args } = action;
    const { result, failure } = args;
    const repeated = await this.log.madeBy(workspaceId, key);
    const leased = await this.lease(action);
    if (leased instanceof Refusal) return leased;
    const { work, step } = leased;
    // A goal's result closes its session, which the gateway asks for next.
    if (failure === undefined && (result === undefined || work.kind === 'goal')) return work;
    const outcome: JsonObject = failure === undefined ? { result: result ?? null } : { failure };
    const value = { type: 'report', by: work.takenBy, ...outcome };
    const run = { workspaceId, id: work.runId };
    const taken = await this.driver.send(run, { type: 'signal', step, value }, actor.agentId);
    if (!taken && !repeated)
      return new Refusal('conflict', 'work_ended', 'This work has just ended.');
    return { ...work, status: failure === undefined ? 'completed' : 'failed', leaseUntil: null };
  }

  /** Every take and report goes through the lease's stream, so that two cannot both win. */
  private lease(action: WorkAction): Promise<Leased | Refusal> {
    const { workspaceId, actor, args } = action;
    const stream = `agent-work:${args.id.toLowerCase()}`;
    const takenBy = actor.agentId ?? actor.userId ?? '';
    const find = (): Promise<WorkRow | Refusal> => this.find({ ...args, workspaceId });
    const isFinal = args.result !== undefined || args.failure !== undefined;
    return this.log.perform<Leased | Refusal, Lease & { leased?: Leased }>(action, {
      contends: stream,
      async recall({ detail }) {
        const row = detail.leased ?? (await find());
        return row instanceof WorkRow ? { work: toWork(row), step: row.step } : row;
      },
      decide: async (time) => {
        const last = await this.log.last<Lease>(workspaceId, stream);
        const row = await find();
        if (row instanceof Refusal) return row;
        const before = toWork(row, Date.parse(time));
        if (before.takenBy !== null && before.takenBy !== takenBy) {
          const message = `Someone else has taken this work, until ${before.leaseUntil}.`;
          return new Refusal('conflict', 'work_taken', message);
        }
        const misfit = checkResult(before, args);
        if (misfit) return misfit;
        const seconds =
          args.leaseSeconds ?? (before.takenBy ? last?.detail.seconds : undefined) ?? LEASE_SECONDS;
        const leaseUntil = new Date(Date.parse(time) + seconds * 1000).toISOString();
        const held = { takenBy, leaseUntil, progress: args.progress ?? before.progress };
        const leased: Leased = { work: { ...before, ...held, status: 'taken' }, step: row.step };
        // The row goes with a final report, so a repeat of that is answered from here.
        const detail = { id: row.id, ...held, seconds, leased: isFinal ? leased : undefined };
        const version = (last?.version ?? 0) + 1;
        return { events: [{ stream, version, type: WORK_LEASED, detail }], result: leased };
      },
    });
  }

  private async find(request: ById & Visibility): Promise<WorkRow | Refusal> {
    const { id } = request;
    const row = isUuid(id) && (await this.seen(request).andWhere({ id }).getOne());
    return row || notFound('agent work', id);
  }

  /** A report steers the run, and instructions are a step's input: a member gets neither of others. */
  private seen({
    workspaceId,
    visibleTo,
    memberId,
  }: InWorkspace & Visibility): SelectQueryBuilder<WorkRow> {
    const query = this.database.createQueryBuilder(WorkRow, 'work').where({ workspaceId });
    if (visibleTo)
      query.andWhere('(work.privateTo IS NULL OR work.privateTo = :visibleTo)', { visibleTo });
    if (memberId) query.andWhere({ userId: memberId });
    return query;
  }
}
