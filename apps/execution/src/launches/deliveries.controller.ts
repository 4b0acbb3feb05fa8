import { Controller } from '@nestjs/common';
import { Bus, ConsumesEvents } from '@playbus/bus';
import {
  type LoggedEvent,
  type ProposalDecided,
  Refusal,
  RUN_FINISHED,
  RUN_REQUESTED,
  type RunRequest,
  type RunSignal,
  withdrawProposals,
} from '@playbus/contracts';
import { bindParams, eventTrigger, type RunProgress } from '@playbus/flow';
import { Approvals } from '../approvals/approvals';
import { RunDriver } from '../driver/run-driver';
import { Runnables } from '../driver/runnables';
import { RunQueries } from '../runs/run-queries';
import {
  hasLooseEnds,
  PARENT_CANCELLED,
  type RunDetail,
  runIdOf,
  type RunRef,
} from '../runs/run-record';
import { StageGates } from '../sessions/stage-gates';
import { firedActor } from './launch-header';
import { LaunchStops } from './launch-stops';
import { launchMoment } from './launch-moment';
import { ProposedLaunches } from './proposed-launches';
import { RunRetries } from '../runs/run-retries';
import { type Launch, RunStarter } from './run-starter';

type Passed = { signal?: RunSignal } & Partial<ProposalDecided>;

/** What the log hands to execution: requests for runs, signals, decisions, and runs' ends. */
@Controller()
export class DeliveriesController {
  constructor(
    private readonly driver: RunDriver,
    private readonly starter: RunStarter,
    private readonly runnables: Runnables,
    private readonly queries: RunQueries,
    private readonly retries: RunRetries,
    private readonly approvals: Approvals,
    private readonly proposed: ProposedLaunches,
    private readonly stops: LaunchStops,
    private readonly gates: StageGates,
    private readonly bus: Bus,
  ) {}

  @ConsumesEvents()
  async consume(events: LoggedEvent[]): Promise<void> {
    await Promise.all(
      events.map((event) =>
        event.type === RUN_REQUESTED
          ? this.start(event as LoggedEvent<RunRequest>)
          : this.pass(event as LoggedEvent<Passed>),
      ),
    );
  }

  private async start({
    workspaceId,
    actor: { agentId },
    detail,
  }: LoggedEvent<RunRequest>): Promise<unknown> {
    if (detail.retry) return this.retries.takeTurn(workspaceId, detail.retry, detail.queue);
    const { runId, target, chain, eventId, payload, stoppedBy, userId } = detail;
    const subjectId = (payload.subjectId as string | null) ?? undefined;
    const launch: Launch = {
      workspaceId,
      id: runId,
      header: {
        target,
        actor: firedActor(detail, agentId),
        chain,
        eventId,
        subjectId,
        queue: detail.queue,
        guardrails: userId ? { scope: 'personal' } : undefined,
      },
      trigger: eventTrigger(payload, detail.record),
      selectedIds: detail.selectedIds,
      triggeredAt: Date.parse(payload.timestamp as string),
    };
    if (detail.events) launch.trigger.events = detail.events;
    if (detail.deferral) {
      const { reason, over } = detail.deferral;
      // The two requests may arrive in either order, so the second can do the work of the first.
      await this.starter.defer(launch, reason);
      if (!over) return undefined;
      launch.version = 1;
    }
    if (detail.failure)
      return this.starter.refuse(launch, { status: 'failed', error: detail.failure });
    if (stoppedBy) return this.starter.refuse(launch, { status: 'skipped', message: stoppedBy });
    const fail = ({ message }: Refusal): Promise<unknown> =>
      this.starter.refuse(launch, { status: 'failed', error: message });
    const runnable = await this.runnables.load(workspaceId, target);
    if (runnable instanceof Refusal) return fail(runnable);
    const moment = await launchMoment(this.bus, launch, runnable);
    const variables = bindParams(runnable, detail.params ?? {}, moment);
    if (variables instanceof Refusal) return fail(variables);
    if (runnable.inputs.length > 0) launch.variables = variables;
    const stop = await this.stops.blocked(launch, runnable);
    if (stop) return this.stops.record(launch, stop);
    if (detail.worker?.mode === 'propose') return this.proposed.file(launch, detail, detail.worker);
    return this.starter.start(launch, runnable);
  }

  private async pass(event: LoggedEvent<Passed>): Promise<void> {
    const { workspaceId, type, detail } = event;
    if (detail.signal) {
      const { runId, step, value } = detail.signal;
      const { agentId } = event.actor;
      await this.driver.send({ workspaceId, id: runId }, { type: 'signal', step, value }, agentId);
    }
    if (detail.decided) {
      // First, so that the steps after an approved action find the session in its new stage.
      await this.gates.hear(event, detail.decided);
      await this.approvals.act(workspaceId, detail.decided);
    }
    await this.gates.follow(event);
    if (type === RUN_FINISHED)
      await this.tieUp({ workspaceId, id: runIdOf(event) }, (detail as RunDetail).progress);
  }

  private async tieUp(run: RunRef, progress: RunProgress): Promise<void> {
    if (!hasLooseEnds(progress)) return;
    const cancelled = progress.status === 'cancelled';
    await this.bus.expect(withdrawProposals, {
      workspaceId: run.workspaceId,
      runId: run.id,
      drafts: cancelled,
    });
    const children = cancelled ? await this.queries.unfinishedChildren(run) : [];
    await Promise.all(children.map((child) => this.driver.send(child, PARENT_CANCELLED)));
  }
}
