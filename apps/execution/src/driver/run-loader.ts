import { Injectable } from '@nestjs/common';
import { type JsonObject, type LoggedEvent, Refusal } from '@playbus/contracts';
import { EventLog } from '@playbus/event-store';
import { errandFlow, type Flow } from '@playbus/flow';
import { Settings } from '@playbus/service';
import { type RunDetail, type RunHeader, type RunRef, runStream } from '../runs/run-record';
import { FlowlessMachine, FlowMachine, type Machine } from './machine';
import { Runnables } from './runnables';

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
    return header && { header, events, version: logged.length };
  }

  async restore(
    { workspaceId, id }: RunRef,
    { header, events, version }: RunHistory,
  ): Promise<LoadedRun> {
    const machine = header.flowless
      ? new FlowlessMachine(header.flowless, header)
      : FlowMachine.starting(await this.flowOf(workspaceId, header), header);
    for (const event of events) machine.fold(event);
    return { workspaceId, id, header, machine, version };
  }

  async load(run: RunRef): Promise<LoadedRun | undefined> {
    const history = await this.history(run);
    return history && this.restore(run, history);
  }

  /** Folds in what other replicas have logged since. */
  async catchUp(run: LoadedRun): Promise<LoadedRun | undefined> {
    const missed = await this.read(run, run.version);
    if (missed.some(({ detail }) => detail?.header)) return this.load(run);
    for (const { detail } of missed)
      for (const event of detail?.events ?? []) run.machine.fold(event);
    run.version += missed.length;
    return run;
  }

  async flowOf(workspaceId: string, { target, errand }: RunHeader): Promise<Flow> {
    if (errand) {
      const { verb: name, owner, risk, args } = errand;
      return errandFlow({ name, owner, risk }, args as JsonObject, this.settings.limits);
    }
    const runnable = await this.runnables.load(workspaceId, target);
    if (!(runnable instanceof Refusal) && runnable.flow) return runnable.flow;
    throw new Error(`Version ${target.version} of "${target.name}" no longer compiles to a flow.`);
  }

  private read(
    { workspaceId, id }: RunRef,
    after: number,
  ): Promise<LoggedEvent<RunDetail | null>[]> {
    return this.log.read(workspaceId, runStream(id), after);
  }
}
