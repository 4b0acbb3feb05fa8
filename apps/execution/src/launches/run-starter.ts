import { Injectable } from '@nestjs/common';
import { Bus } from '@playbus/bus';
import { type JsonObject, readConstants, type Target } from '@playbus/contracts';
import { type Appended, derivedId } from '@playbus/event-store';
import { type Flow, renderGoal, type Runnable, type RunStart } from '@playbus/flow';
import { FlowlessMachine, FlowMachine } from '../driver/machine';
import { RunDriver } from '../driver/run-driver';
import type { RunHeader, RunRef } from '../runs/run-record';
import { AutomationStates } from '../state/automation-states';

/** Why a run starts, and with what. */
export interface Launch extends RunRef {
  header: Pick<
    RunHeader,
    'target' | 'actor' | 'chain' | 'eventId' | 'subjectId' | 'parent' | 'guardrails'
  >;
  trigger: JsonObject;
  triggeredAt?: number;
  variables?: JsonObject;
  selectedIds?: string[];
  goal?: string;
  sharedSession?: boolean;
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
    const header: RunHeader = { ...launch.header, start, guardrails: runnable.guardrails };
    if (target.kind === 'playbook') {
      const goal = launch.goal ?? (runnable.goalTemplate && renderGoal(runnable, variables));
      header.session = {
        id: sessionIdOf(id),
        goal,
        stage: runnable.firstStage,
        shared: launch.sharedSession,
      };
    }
    if (!flow) {
      const message = 'Its session is open, and waits for someone to work on the goal.';
      return this.openFlowless(launch, { ...header, flowless: { status: 'waiting', message } });
    }
    if (flow.needs.state || flow.needs.constants.length > 0) {
      header.start = await this.withSurroundings(workspaceId, target, flow, start);
    }
    const machine = FlowMachine.starting(flow, header);
    return this.driver.open(
      { workspaceId, id, header, machine, version: 0 },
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

  /** Adds the constants and the state that the flow reads, as they are now. */
  async withSurroundings(
    workspaceId: string,
    target: Target,
    { needs }: Flow,
    start: RunStart,
  ): Promise<RunStart> {
    const names = needs.constants;
    const [constants, state] = await Promise.all([
      names.length > 0 ? this.bus.expect(readConstants, { workspaceId, names }) : undefined,
      needs.state ? this.states.read(workspaceId, target.id) : {},
    ]);
    return { ...start, constants, automation: { id: target.id, state } };
  }

  private openFlowless(
    { workspaceId, id }: RunRef,
    header: RunHeader & Required<Pick<RunHeader, 'flowless'>>,
  ): Promise<Appended> {
    const machine = new FlowlessMachine(header.flowless, header);
    return this.driver.open(
      { workspaceId, id, header, machine, version: 0 },
      { events: [], effects: [] },
    );
  }
}
