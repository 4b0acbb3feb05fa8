import { Controller } from '@nestjs/common';
import { Answers, Bus } from '@playbus/bus';
import {
  type Action,
  type ById,
  cancelRun,
  findUser,
  listRuns,
  notFound,
  type Page,
  type PageRequest,
  queryRuns,
  readRun,
  Refusal,
  type RetriedRuns,
  retryFailedRuns,
  retryRun,
  type Run,
  type RunFilter,
  type RunQuery,
  type RunSummary,
  type Visibility,
  withdrawProposals,
} from '@playbus/contracts';
import { derivedId } from '@playbus/event-store';
import { RunDriver } from '../driver/run-driver';
import { RunLoader } from '../driver/run-loader';
import { QueuedRetries } from './queued-retries';
import { RunQueries } from './run-queries';
import { NOBODY, privateTo } from './run-record';
import { RunRetries } from './run-retries';

const RETRIES_PER_CALL = 500;

@Controller()
export class RunsController {
  constructor(
    private readonly queries: RunQueries,
    private readonly retries: RunRetries,
    private readonly queued: QueuedRetries,
    private readonly loader: RunLoader,
    private readonly driver: RunDriver,
    private readonly bus: Bus,
  ) {}

  @Answers(listRuns)
  list(request: PageRequest & RunFilter): Promise<Page<RunSummary> | Refusal> {
    return this.queries.list(request);
  }

  @Answers(readRun)
  read(run: ById & Visibility): Promise<Run | Refusal> {
    return this.queries.read(run);
  }

  @Answers(queryRuns)
  async query({
    workspaceId,
    actor,
    cause,
    args,
  }: Action<RunQuery>): Promise<{ runs: RunSummary[] } | Refusal> {
    const page = await this.queries.list({
      ...args,
      workspaceId,
      // What a run reads shows in its steps, so personal runs are for that user's own alone.
      visibleTo: actor.privateTo ?? NOBODY,
      limit: args.limit + 1,
      countUpTo: 0,
    });
    if (page instanceof Refusal) return page;
    const runs = page.items.filter(({ id }) => id !== cause?.runId).slice(0, args.limit);
    if (!args.includeSteps) return { runs };
    const user = actor.startedBy ?? actor.userId ?? '';
    const { role } = await this.bus.expect(findUser, { workspaceId, user });
    const memberId = role === 'member' ? user : undefined;
    const read = await Promise.all(runs.map((run) => this.queries.read({ ...run, memberId })));
    return { runs: read.flatMap((run) => (run instanceof Refusal ? [] : [run])) };
  }

  @Answers(cancelRun)
  cancel(action: Action<{ id: string }>): Promise<Run | Refusal> {
    return this.steer(action, async (run, handle) => {
      const input = { type: 'cancel', message: `Cancelled by ${handle}.` } as const;
      const withdrawn = `Its retry was cancelled by ${handle}.`;
      if (await this.queued.withdraw(run, withdrawn, { actionKey: action.key })) return undefined;
      if (!(await this.driver.command(run, input, action.key)))
        return new Refusal('conflict', 'run_has_ended', 'This run has already ended.');
      // Before the answer, so that none can be approved after it. The outbox makes up for a failure.
      const proposals = { workspaceId: run.workspaceId, runId: run.id, drafts: true };
      await this.bus.ask(withdrawProposals, proposals).catch(() => undefined);
      return undefined;
    });
  }

  @Answers(retryRun)
  retry(action: Action<{ id: string }>): Promise<Run | Refusal> {
    return this.steer(action, ({ id }) => this.retries.retry(action, id));
  }

  @Answers(retryFailedRuns)
  async retryFailed({
    workspaceId,
    actor,
    key,
    args,
  }: Action<RunFilter>): Promise<RetriedRuns | Refusal> {
    const answer: RetriedRuns = { retried: [], refused: [], remaining: 0 };
    const failed = await this.queries.list({
      ...args,
      workspaceId,
      statuses: ['failed'],
      limit: RETRIES_PER_CALL,
    });
    if (failed instanceof Refusal) return failed;
    await Promise.all(
      failed.items.map(async ({ id }) => {
        const refusal = await this.retries.retry(
          { workspaceId, actor, key: derivedId(key, id) },
          id,
        );
        if (refusal) answer.refused.push({ id, reason: refusal.message });
        else answer.retried.push(id);
      }),
    );
    return { ...answer, remaining: failed.total - failed.items.length };
  }

  /** A member steers only the runs that they started. Answers with the run as it is afterwards. */
  private async steer(
    { workspaceId, actor, args }: Action<{ id: string }>,
    change: (run: ById, handle: string) => Promise<Refusal | undefined>,
  ): Promise<Run | Refusal> {
    const run = { workspaceId, id: args.id.toLowerCase() };
    const history = await this.loader.history(run);
    if (!history) return notFound('run', args.id);
    const user = await this.bus.expect(findUser, { workspaceId, user: actor.userId ?? '' });
    const { header } = history;
    const hidden =
      header.errand || (user.role !== 'admin' && (privateTo(header) ?? user.id) !== user.id);
    if (hidden) return notFound('run', args.id);
    if (user.role === 'member' && user.id !== (privateTo(header) ?? header.actor.startedBy)) {
      return new Refusal(
        'forbidden',
        'not_your_run',
        'A member can cancel or retry only a run that they started.',
      );
    }
    return (await change(run, user.handle)) ?? this.queries.read(run);
  }
}
