import { Controller } from '@nestjs/common';
import { ConsumesEvents } from '@playbus/bus';
import {
  type LoggedEvent,
  Refusal,
  RUN_FINISHED,
  RUN_REQUESTED,
  type RunRequest,
  type RunSignal,
} from '@playbus/contracts';
import { bindParams } from '@playbus/flow';
import { RunDriver } from '../driver/run-driver';
import { Runnables } from '../driver/runnables';
import { RunQueries } from '../runs/run-queries';
import { PARENT_CANCELLED, runIdOf } from '../runs/run-record';
import { type Launch, RunStarter } from './run-starter';
import { eventTrigger } from './trigger';

/** What the log hands to execution: requests for runs, signals to waiting steps, and cancellations. */
@Controller()
export class DeliveriesController {
  constructor(
    private readonly driver: RunDriver,
    private readonly starter: RunStarter,
    private readonly runnables: Runnables,
    private readonly queries: RunQueries,
  ) {}

  @ConsumesEvents()
  async consume(events: LoggedEvent[]): Promise<void> {
    await this.driver.untilRoom();
    await Promise.all(
      events.map((event) =>
        event.type === RUN_REQUESTED
          ? this.start(event as LoggedEvent<RunRequest>)
          : this.pass(event as LoggedEvent<{ signal?: RunSignal }>),
      ),
    );
  }

  private async start({
    workspaceId,
    actor: { agentId },
    detail,
  }: LoggedEvent<RunRequest>): Promise<unknown> {
    const { runId, target, chain, eventId, payload, stoppedBy } = detail;
    const subjectId = (payload.subjectId as string | null) ?? undefined;
    const launch: Launch = {
      workspaceId,
      id: runId,
      header: {
        target,
        actor: { kind: 'run', userId: target.ownerId, agentId },
        chain,
        eventId,
        subjectId,
      },
      trigger: eventTrigger(payload),
    };
    if (stoppedBy) return this.starter.refuse(launch, { status: 'skipped', message: stoppedBy });
    const fail = ({ message }: Refusal): Promise<unknown> =>
      this.starter.refuse(launch, { status: 'failed', error: message });
    const runnable = await this.runnables.load(workspaceId, target);
    if (runnable instanceof Refusal) return fail(runnable);
    if (target.kind === 'playbook') {
      const variables = bindParams(runnable, {});
      if (variables instanceof Refusal) return fail(variables);
      launch.variables = variables;
    }
    return this.starter.start(launch, runnable);
  }

  private async pass(event: LoggedEvent<{ signal?: RunSignal }>): Promise<void> {
    const { workspaceId, type, data, detail } = event;
    if (detail.signal) {
      const { runId, step, value } = detail.signal;
      await this.driver.send({ workspaceId, id: runId }, { type: 'signal', step, value });
    }
    if (type === RUN_FINISHED && data?.status === 'cancelled') {
      const children = await this.queries.unfinishedChildren({ workspaceId, id: runIdOf(event) });
      await Promise.all(children.map((child) => this.driver.send(child, PARENT_CANCELLED)));
    }
  }
}
