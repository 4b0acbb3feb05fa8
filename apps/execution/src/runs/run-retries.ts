import { Injectable } from '@nestjs/common';
import { Bus } from '@playbus/bus';
import {
  type Action,
  notFound,
  type QueuedRetry,
  Refusal,
  resolveTarget,
} from '@playbus/contracts';
import { derivedId, EventLog } from '@playbus/event-store';
import { retryRun, type RunEvent, type Runnable } from '@playbus/flow';
import { inherit } from '@playbus/policy';
import { FlowMachine } from '../driver/machine';
import { RunDriver } from '../driver/run-driver';
import { RunLoader } from '../driver/run-loader';
import { Runnables } from '../driver/runnables';
import { RunStarter } from '../launches/run-starter';
import { QueuedRetries } from './queued-retries';
import { type RunHeader, runsFor } from './run-record';

type Retrier = Pick<Action<never>, 'workspaceId' | 'actor' | 'key'>;

function notRetryable(message: string): Refusal {
  return new Refusal('conflict', 'run_not_retryable', message);
}

/** A run holds the mask of a secure variable, and the value of any other: neither can become the other. */
function changedSecrecy(
  { inputs: before }: Runnable,
  { inputs: after }: Runnable,
): string | undefined {
  const secure = (inputs: Runnable['inputs']): string[] =>
    inputs.filter((input) => input.secure).map(({ name }) => name);
  const [was, is] = [secure(before), secure(after)];
  return (
    was.find((name) => !is.includes(name)) ??
    before.find(({ name }) => is.includes(name) && !was.includes(name))?.name
  );
}

/** Continues failed runs on the current version of their definition. */
@Injectable()
export class RunRetries {
  constructor(
    private readonly bus: Bus,
    private readonly log: EventLog,
    private readonly loader: RunLoader,
    private readonly runnables: Runnables,
    private readonly starter: RunStarter,
    private readonly driver: RunDriver,
    private readonly queued: QueuedRetries,
  ) {}

  async retry(retrier: Retrier, id: string): Promise<Refusal | undefined> {
    const refusal = await this.attempt(retrier, id);
    return refusal && (await this.log.madeBy(retrier.workspaceId, retrier.key))
      ? undefined
      : refusal;
  }

  /** Carries out a retry whose turn has come, unless it has been withdrawn or carried out. */
  async takeTurn(workspaceId: string, retry: QueuedRetry, queue?: string): Promise<void> {
    const { runId: id, ticket, actor } = retry;
    const key = derivedId('turn', ticket);
    const refusal = await this.attempt({ workspaceId, actor, key }, id, ticket);
    if (!refusal) return;
    const message = `It was not retried. ${refusal.message}`;
    await this.queued.withdraw({ workspaceId, id }, message, { ticket });
    if (!(await this.log.madeBy(workspaceId, key)))
      await this.queued.forgo(workspaceId, retry, queue);
  }

  private async attempt(
    { workspaceId, actor, key }: Retrier,
    id: string,
    ticket?: string,
  ): Promise<Refusal | undefined> {
    const history = await this.loader.history({ workspaceId, id });
    if (!history) return notFound('run', id);
    const before = history.header;
    if (before.flowless)
      return notRetryable('This run has no failed step to continue from. Start a new one.');
    if (
      before.queue &&
      (await this.queued.ticketAt({ workspaceId, id }, history.version)) !== ticket
    )
      return notRetryable('A retry of this run is already waiting for its turn.');
    const current = await this.bus.ask(resolveTarget, {
      workspaceId,
      kind: before.target.kind,
      reference: before.target.id,
    });
    if (current instanceof Refusal) return current;
    const { target, status } = current;
    if (status === 'archived')
      return notRetryable(`"${target.name}" is archived, so it does not run.`);
    const runnable = await this.runnables.load(workspaceId, target);
    if (runnable instanceof Refusal)
      return notRetryable(`The current version has errors. ${runnable.message}`);
    const flow = before.goal ? await this.loader.flowOf(workspaceId, before) : runnable.flow;
    if (flow instanceof Refusal) return flow;
    if (before.goal && runnable.flow)
      return notRetryable(`The current version of "${target.name}" has steps. Start a new run.`);
    if (!flow) return notRetryable(`The current version of "${target.name}" has no steps.`);
    const earlier = await this.runnables.load(workspaceId, before.target);
    const changed = earlier instanceof Refusal ? undefined : changedSecrecy(earlier, runnable);
    if (changed)
      return notRetryable(
        `"${changed}" is secure in only one of the two versions. Start a new run.`,
      );
    const header: RunHeader = {
      ...before,
      target,
      actor: {
        ...before.actor,
        userId: runsFor(before) ?? target.ownerId,
        agentId: before.actor.agentId ?? actor.agentId ?? target.agentId,
      },
      start: await this.starter.withSurroundings(workspaceId, target, flow, before),
      guardrails: inherit(
        runnable.guardrails && { ...runnable.guardrails, scope: before.guardrails?.scope },
        before.parent?.guardrails,
      ),
      ticket,
      retries: (before.retries ?? 0) + 1,
    };
    const flowBefore = await this.loader.flowOf(workspaceId, before);
    if (flowBefore instanceof Refusal) return flowBefore;
    const from = {
      flow: flowBefore,
      start: header.start,
      events: history.events as RunEvent[],
    };
    const retried = retryRun(from, flow, Date.now);
    if (retried instanceof Refusal) return retried;
    const run = {
      workspaceId,
      id,
      header,
      machine: new FlowMachine(flow, retried.state),
      version: history.version,
    };
    const appended =
      before.queue && !ticket
        ? await this.queued.enqueue(
            { workspaceId, actor, key },
            run,
            (await this.loader.restore(run, history)).machine.progress(),
          )
        : await this.driver.open(run, retried, key);
    return appended === 'conflict'
      ? notRetryable('Someone else has just retried this run.')
      : undefined;
  }
}
