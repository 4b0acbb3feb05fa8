import { Injectable } from '@nestjs/common';
import { type Intent, type JsonObject, type LoggedEvent, Refusal } from '@playbus/contracts';
import { EventLog } from '@playbus/event-store';
import { errandFlow, type Flow, goalFlow, type RunProgress } from '@playbus/flow';
import { Settings } from '@playbus/service';
import {
  RUN_SWAYED,
  type RunDetail,
  type RunHeader,
  type RunRef,
  runStream,
  withAgent,
} from '../runs/run-record';
import { FlowlessMachine, FlowMachine, type Machine } from './machine';
import { Runnables } from './runnables';
import { StrandedMachine } from './stranded-machine';

/** A run in memory, as of one version of its stream. */
export interface LoadedRun extends RunRef {
  header: RunHeader;
  machine: Machine;
  version: number;
}

export interface RunHistory {
  header: RunHeader;
  /** The interpreter's, in order. */
  events: unknown[];
  progress: RunProgress;
  version: number;
}

/** Rebuilds runs from the log. */
@Injectable()
export class RunLoader {
  constructor(
    private readonly log: EventLog,
    private readonly runnables: Runnables,
    private readonly settings: Settings,
  ) {}

  async history(run: RunRef): Promise<RunHistory | undefined> {
    const logged = await this.read(run, 0);
    const header = logged.findLast(({ detail }) => detail?.header)?.detail?.header;
    const events = logged.flatMap(({ detail }) => detail?.events ?? []);
    const progress = logged.findLast(({ detail }) => detail?.progress)?.detail?.progress;
    if (!header || !progress) return undefined;
    const agentId = logged.find(({ type }) => type === RUN_SWAYED)?.actor.agentId;
    const current = agentId ? withAgent(header, agentId) : header;
    return { header: current, events, progress, version: logged.length };
  }

  async restore(
    { workspaceId, id }: RunRef,
    { header, events, progress, version }: RunHistory,
  ): Promise<LoadedRun> {
    const run = { workspaceId, id, header, version };
    const flow = header.flowless ?? (await this.flowOf(workspaceId, header));
    if (flow instanceof Refusal)
      return { ...run, machine: new StrandedMachine(progress, flow.message, events) };
    const machine =
      'root' in flow ? FlowMachine.starting(flow, header) : new FlowlessMachine(flow, header);
    for (const event of events) machine.fold(event);
    return { ...run, machine };
  }

  async load(run: RunRef): Promise<LoadedRun | undefined> {
    const history = await this.history(run);
    return history && this.restore(run, history);
  }

  /** Folds in what other replicas have logged since. */
  async catchUp(run: LoadedRun): Promise<LoadedRun | undefined> {
    const missed = await this.read(run, run.version);
    if (missed.some(({ type, detail }) => detail?.header || type === RUN_SWAYED))
      return this.load(run);
    for (const { detail } of missed)
      for (const event of detail?.events ?? []) run.machine.fold(event);
    run.version += missed.length;
    return run;
  }

  async flowOf(workspaceId: string, { target, errand, goal }: RunHeader): Promise<Flow | Refusal> {
    if (errand) return this.flowOfErrand(errand);
    if (goal) return goalFlow(goal, this.settings.limits);
    const runnable = await this.runnables.load(workspaceId, target);
    if (!(runnable instanceof Refusal) && runnable.flow) return runnable.flow;
    const cause = runnable instanceof Refusal ? runnable.message : 'It has no steps.';
    const message = `Version ${target.version} of "${target.name}" no longer compiles. ${cause}`;
    return new Refusal('conflict', 'version_does_not_compile', message);
  }

  flowOfErrand({ verb: name, owner, risk, args }: Intent): Flow {
    return errandFlow({ name, owner, risk }, args as JsonObject, this.settings.limits);
  }

  private read(
    { workspaceId, id }: RunRef,
    after: number,
  ): Promise<LoggedEvent<RunDetail | null>[]> {
    return this.log.read(workspaceId, runStream(id), after);
  }
}
