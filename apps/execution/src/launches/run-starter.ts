import { Injectable } from '@nestjs/common';
import { Bus } from '@playbus/bus';
import {
  findUser,
  type JsonObject,
  readConstants,
  readTemplates,
  Refusal,
  type Target,
} from '@playbus/contracts';
import { type Appended, derivedId, EventLog } from '@playbus/event-store';
import {
  type Flow,
  flowUser,
  needsWith,
  renderGoal,
  type Runnable,
  type RunStart,
} from '@playbus/flow';
import { inherit } from '@playbus/policy';
import { FlowlessMachine, FlowMachine } from '../driver/machine';
import { RunDriver } from '../driver/run-driver';
import { traceStart } from '../monitoring/run-spans';
import { type RunHeader, type RunRef, runsFor, runStream } from '../runs/run-record';
import { AutomationStates } from '../state/automation-states';

/** Why a run starts, and with what. */
export interface Launch extends RunRef {
  header: Pick<
    RunHeader,
    | 'target'
    | 'actor'
    | 'chain'
    | 'eventId'
    | 'subjectId'
    | 'parent'
    | 'attended'
    | 'test'
    | 'guardrails'
    | 'queue'
    | 'stop'
  >;
  trigger: JsonObject;
  triggeredAt?: number;
  variables?: JsonObject;
  selectedIds?: string[];
  goal?: string;
  sharedSession?: boolean;
  /** 1 for a run that was deferred. If it has been cancelled since, its start conflicts. */
  version?: number;
}

export function sessionIdOf(runId: string): string {
  return derivedId('session', runId);
}

/** Commits a run's start. A conflict means that the run exists, or that its shared session does. */
@Injectable()
export class RunStarter {
  constructor(
    private readonly driver: RunDriver,
    private readonly states: AutomationStates,
    private readonly bus: Bus,
    private readonly log: EventLog,
  ) {}

  async start(launch: Launch, runnable: Runnable): Promise<Appended> {
    const { workspaceId, id, variables = {} } = launch;
    const { target, actor } = launch.header;
    const { flow } = runnable;
    const start: RunStart = {
      trigger: launch.trigger,
      triggeredAt: launch.triggeredAt,
      variables: launch.variables,
      context: {
        user_id: actor.startedBy ?? actor.userId ?? null,
        selected_ids: launch.selectedIds ?? [],
      },
      automation: { id: target.id },
    };
    const guardrails = inherit(runnable.guardrails, launch.header.parent?.guardrails);
    const header: RunHeader = { ...launch.header, start, guardrails };
    if (target.kind === 'playbook') {
      const goal = launch.goal ?? (runnable.goalTemplate && renderGoal(runnable, variables));
      header.session = {
        id: sessionIdOf(id),
        goal,
        stage: runnable.work.stages[0]?.key,
        gated: runnable.work.stages.some(({ gate }) => gate && gate.kind !== 'check'),
        shared: launch.sharedSession && !actor.privateTo,
      };
    }
    if (!flow) {
      const message = 'Its session is open, and waits for someone to work on the goal.';
      return this.openFlowless(launch, { ...header, flowless: { status: 'waiting', message } });
    }
    const { state, user, constants, templates } = flow.needs;
    if (state || user || constants.length > 0 || templates.length > 0) {
      header.start = await this.withSurroundings(workspaceId, target, flow, header);
    }
    traceStart(launch, header);
    const machine = FlowMachine.starting(flow, header);
    return this.driver.open(
      { workspaceId, id, header, machine, version: launch.version ?? 0 },
      machine.advance({ type: 'start' }),
    );
  }

  /** Records a run that ends before its first step, so that the reason can be found. */
  refuse(launch: Launch, flowless: NonNullable<RunHeader['flowless']>): Promise<Appended> {
    return this.openFlowless(launch, {
      ...launch.header,
      start: { trigger: launch.trigger },
      flowless,
    });
  }

  /** Records a run that waits for its turn, unless it is there already, so that it can be cancelled. */
  async defer(launch: Launch, message: string): Promise<void> {
    if (await this.log.find(launch.workspaceId, { stream: runStream(launch.id), version: 1 }))
      return;
    await this.openFlowless(launch, {
      ...launch.header,
      start: { trigger: launch.trigger },
      flowless: { status: 'waiting', message },
      deferred: true,
    });
  }

  /** Adds the templates, constants, state and user that the flow reads, as they are now. */
  async withSurroundings(
    workspaceId: string,
    target: Target,
    flow: Flow,
    header: RunHeader,
  ): Promise<RunStart> {
    const { start } = header;
    const templates =
      flow.needs.templates.length > 0
        ? await this.bus.expect(readTemplates, { workspaceId, names: flow.needs.templates })
        : undefined;
    const needs = needsWith(flow.needs, templates);
    const names = needs.constants;
    const [constants, state, user] = await Promise.all([
      names.length > 0 ? this.bus.expect(readConstants, { workspaceId, names }) : undefined,
      needs.state ? this.states.read(workspaceId, target.id, runsFor(header)) : {},
      needs.user ? this.userOf(workspaceId, start) : undefined,
    ]);
    return { ...start, templates, constants, user, automation: { id: target.id, state } };
  }

  /** Without one, the step that reads it fails and says what is missing. */
  private async userOf(
    workspaceId: string,
    { context }: RunStart,
  ): Promise<JsonObject | undefined> {
    const user = context?.user_id;
    if (typeof user !== 'string') return undefined;
    const found = await this.bus.ask(findUser, { workspaceId, user });
    return found instanceof Refusal ? undefined : flowUser(found);
  }

  private openFlowless(
    { workspaceId, id, version = 0 }: Launch,
    header: RunHeader & Required<Pick<RunHeader, 'flowless'>>,
  ): Promise<Appended> {
    if (!header.deferred) traceStart({ workspaceId, id }, header);
    const machine = new FlowlessMachine(header.flowless, header);
    return this.driver.open(
      { workspaceId, id, header, machine, version },
      { events: [], effects: [] },
    );
  }
}
