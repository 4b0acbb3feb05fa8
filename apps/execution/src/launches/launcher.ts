import { Injectable } from '@nestjs/common';
import { Bus } from '@playbus/bus';
import {
  type Action,
  admitChildRun,
  findUser,
  isFinished,
  type Launchable,
  Refusal,
  resolveTarget,
  type Role,
  type RunnableKind,
} from '@playbus/contracts';
import { type Appended, derivedId, EventLog } from '@playbus/event-store';
import type { Runnable } from '@playbus/flow';
import { signalToParent } from '../driver/record-advance';
import { RunDriver } from '../driver/run-driver';
import { RunLoader } from '../driver/run-loader';
import { Runnables } from '../driver/runnables';
import { RunQueries } from '../runs/run-queries';
import {
  PARENT_CANCELLED,
  type RunDetail,
  type RunHeader,
  type RunRef,
  runStream,
} from '../runs/run-record';
import { RunRetries } from '../runs/run-retries';
import { asParent, launchedActor } from './launch-header';
import { checkLaunchable, checkNesting } from './launch-rules';
import { type Launch, RunStarter } from './run-starter';

type LaunchAction = Action<{ awaited?: boolean; test?: boolean }>;

export interface Prepared extends Pick<Launch, 'workspaceId' | 'id' | 'header'> {
  runnable: Runnable;
}

/** Starts runs for people and for steps. The run's id is the action's key. */
@Injectable()
export class Launcher {
  constructor(
    private readonly bus: Bus,
    private readonly log: EventLog,
    private readonly runnables: Runnables,
    private readonly starter: RunStarter,
    private readonly driver: RunDriver,
    private readonly loader: RunLoader,
    private readonly retries: RunRetries,
    private readonly queries: RunQueries,
  ) {}

  /** Whether this action has started its run before. If so, a step that awaits it is seen to. */
  async repeated({ workspaceId, key, step }: LaunchAction): Promise<boolean> {
    const child = await this.loader.load({ workspaceId, id: key });
    const status = child?.machine.progress().status;
    const signal = child && status && isFinished(status) && signalToParent(child);
    if (!signal) return Boolean(child);
    // Retrying a run whose awaited child failed retries that child, which keeps its finished steps.
    if (status === 'failed' && step?.retries) {
      const retry = { workspaceId, actor: child.header.actor, key: derivedId(key, step.retries) };
      if (
        !(await this.log.madeBy(workspaceId, retry.key)) &&
        !(await this.retries.retry(retry, key))
      )
        return true;
    }
    const { runId, ...input } = signal;
    await this.driver.send({ workspaceId, id: runId }, { type: 'signal', ...input });
    return true;
  }

  /** Finds the definition, and checks that this actor may start it from here. */
  async prepare(
    action: LaunchAction,
    kind: RunnableKind,
    reference: string,
  ): Promise<Prepared | Refusal> {
    const { workspaceId, key, actor, cause, args, step } = action;
    const launchable = await this.bus.ask(resolveTarget, { workspaceId, kind, reference });
    if (launchable instanceof Refusal) return launchable;
    const { target } = launchable;
    const refusal = checkLaunchable(launchable, await this.roleOf(action, launchable));
    if (refusal) return refusal;
    const runnable = await this.runnables.load(workspaceId, target);
    if (runnable instanceof Refusal) return runnable;
    const above = cause && (await this.headerOf({ workspaceId, id: cause.runId }, step?.retries));
    const parent = above && asParent(cause.runId, above, args.awaited ? step?.key : undefined);
    const tooDeep = parent && checkNesting(launchable, parent.callers, runnable.maxRecursion);
    if (tooDeep) return tooDeep;
    const header: Launch['header'] = {
      target,
      actor: launchedActor(actor, target, runnable),
      chain: { rootId: cause?.rootId ?? key, depth: cause?.depth ?? 1, trace: actor.trace },
      parent,
      attended: (kind === 'playbook' && actor.kind === 'person') || undefined,
      test: args.test || above?.test,
    };
    return { workspaceId, id: key, header, runnable };
  }

  async launch(launch: Launch, runnable: Runnable): Promise<Appended | Refusal> {
    const { workspaceId, id, header } = launch;
    if (!header.parent) return this.starter.start(launch, runnable);
    const refusal = await this.bus.ask(admitChildRun, {
      workspaceId,
      runId: id,
      rootId: header.chain.rootId,
    });
    if (refusal) return refusal;
    const appended = await this.starter.start(launch, runnable);
    // A cancellation that looked for children a moment ago has missed this one.
    const parent = await this.queries.summary({ workspaceId, id: header.parent.runId });
    if ('status' in parent && parent.status === 'cancelled')
      await this.driver.send(launch, PARENT_CANCELLED);
    return appended;
  }

  private async roleOf(
    { workspaceId, actor, cause }: LaunchAction,
    { status }: Launchable,
  ): Promise<Role | undefined> {
    if (cause || !actor.userId || status === 'active') return undefined;
    return (await this.bus.expect(findUser, { workspaceId, user: actor.userId })).role;
  }

  /** Reads no further than the start, unless a deferral or a retry has replaced that header. */
  private async headerOf({ workspaceId, id }: RunRef, retries = 0): Promise<RunHeader> {
    const started = await this.log.find<RunDetail>(workspaceId, {
      stream: runStream(id),
      version: 1,
    });
    const first = started?.detail.header;
    const isReplaced = first?.deferred ?? retries > 0;
    const header = isReplaced ? (await this.loader.history({ workspaceId, id }))?.header : first;
    if (!header) throw new Error(`The run ${id} is not in the log.`);
    return header;
  }
}
