import { Injectable, Optional } from '@nestjs/common';
import { type JsonObject, Refusal, textOf } from '@playbus/contracts';
import { asData } from '@playbus/expressions';
import { describeWork, goalAssignment, goalFlow, renderGoal, type Runnable } from '@playbus/flow';
import { Model } from '@playbus/model';
import { Settings } from '@playbus/service';
import { NO_MODEL, orderOf } from '@playbus/steps';
import { type Advance, FlowlessMachine, FlowMachine } from '../driver/machine';
import type { LoadedRun } from '../driver/run-loader';
import { Runnables } from '../driver/runnables';
import type { RunHeader } from '../runs/run-record';
import { Briefings } from './briefings';

type Assignment = NonNullable<RunHeader['goal']>;
type WorkOrder = NonNullable<RunHeader['work']>;

const NOBODY_BRIEFED = { role: 'executor' as const, guidance: '', tools: [] };

export function opensGoal({ flowless, session }: RunHeader): boolean {
  return flowless?.status === 'waiting' && session !== undefined;
}

/** The session's goal with its params marked as data, unless a step has replaced it. */
function markedGoal(runnable: Runnable, { session, start: { variables = {} } }: RunHeader): string {
  if (session?.goal && session.goal !== renderGoal(runnable, variables)) return session.goal;
  const marked = Object.entries(variables).map(([name, value]) => [
    name,
    value === null ? null : asData(textOf(value)),
  ]);
  return renderGoal(runnable, Object.fromEntries(marked));
}

function assignmentOf(runnable: Runnable, header: RunHeader): Assignment {
  const subject = header.start.trigger.record as JsonObject | undefined;
  return goalAssignment(markedGoal(runnable, header), runnable.work, subject);
}

/** Decides, as the run of a playbook that has only a goal opens, who works that goal. */
@Injectable()
export class Goals {
  constructor(
    private readonly runnables: Runnables,
    private readonly briefings: Briefings,
    private readonly settings: Settings,
    @Optional() private readonly model?: Model,
  ) {}

  async assign(run: LoadedRun): Promise<[LoadedRun, Advance]> {
    const { workspaceId, header: given } = run;
    const runnable = await this.runnables.load(workspaceId, given.target);
    if (runnable instanceof Refusal) throw new Error(runnable.message);
    const goal = assignmentOf(runnable, given);
    const isOutside = runnable.executor === 'external-agent';
    if (this.model && !isOutside) {
      const header = { ...given, flowless: undefined, goal };
      const machine = FlowMachine.starting(goalFlow(goal, this.settings.limits), header);
      return [{ ...run, header, machine }, machine.advance({ type: 'start' })];
    }
    const reason = isOutside ? 'Its executor is external-agent.' : NO_MODEL;
    const work = await this.order(workspaceId, given, goal, reason);
    const flowless = { status: 'waiting', message: describeWork(work) } as const;
    const header = { ...given, flowless, work };
    const machine = new FlowlessMachine(flowless, header);
    return [
      { ...run, header, machine },
      { events: [], effects: [] },
    ];
  }

  /** For a session that someone may be working on already, which is why no model takes it over. */
  async orderForEarlier(workspaceId: string, header: RunHeader): Promise<WorkOrder | Refusal> {
    const runnable = await this.runnables.load(workspaceId, header.target);
    if (runnable instanceof Refusal) return runnable;
    const reason = 'Its session was opened before an upgrade.';
    return this.order(workspaceId, header, assignmentOf(runnable, header), reason);
  }

  private async order(
    workspaceId: string,
    { target }: RunHeader,
    goal: Assignment,
    reason: string,
  ): Promise<WorkOrder> {
    const brief = await this.briefings.prepare(workspaceId, target.id, { agent: 'executor' });
    return orderOf(goal, brief instanceof Refusal ? NOBODY_BRIEFED : brief, reason);
  }
}
