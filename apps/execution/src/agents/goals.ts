import { Injectable, Optional } from '@nestjs/common';
import { type JsonObject, Refusal, stringifyJson } from '@playbus/contracts';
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

const NOBODY_BRIEFED = { role: 'executor' as const, guidance: '', tools: [] };

export function opensGoal({ flowless, session }: RunHeader): boolean {
  return flowless?.status === 'waiting' && session !== undefined;
}

/** The session's goal with its params marked as data, unless a step has replaced it. */
function markedGoal(runnable: Runnable, { session, start: { variables = {} } }: RunHeader): string {
  if (session?.goal && session.goal !== renderGoal(runnable, variables)) return session.goal;
  const marked = Object.entries(variables).map(([name, value]) => [
    name,
    value === null ? null : asData(typeof value === 'string' ? value : stringifyJson(value)),
  ]);
  return renderGoal(runnable, Object.fromEntries(marked));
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
    const subject = given.start.trigger.record as JsonObject | undefined;
    const goal = goalAssignment(markedGoal(runnable, given), runnable.work, subject);
    const isOutside = runnable.executor === 'external-agent';
    if (this.model && !isOutside) {
      const header = { ...given, flowless: undefined, goal };
      const machine = FlowMachine.starting(goalFlow(goal, this.settings.limits), header);
      return [{ ...run, header, machine }, machine.advance({ type: 'start' })];
    }
    const brief = await this.briefings.prepare(workspaceId, given.target.id, { agent: 'executor' });
    const reason = isOutside ? 'Its executor is external-agent.' : NO_MODEL;
    const work = orderOf(goal, brief instanceof Refusal ? NOBODY_BRIEFED : brief, reason);
    const flowless = { status: 'waiting', message: describeWork(work) } as const;
    const header = { ...given, flowless, work };
    const machine = new FlowlessMachine(flowless, header);
    return [
      { ...run, header, machine },
      { events: [], effects: [] },
    ];
  }
}
