import { Injectable } from '@nestjs/common';
import { Bus } from '@playbus/bus';
import {
  listProposals,
  readProposal,
  Refusal,
  type RunRequest,
  type Worker,
} from '@playbus/contracts';
import { EventLog, Turns } from '@playbus/event-store';
import { GovernanceClient } from '@playbus/service';
import { runStream } from '../runs/run-record';
import { type Launch, RunStarter } from './run-starter';
import { workerIntent } from './worker-intent';

/**
 * A worker in mode `propose` files its launch as a draft. The proposal has the id that the run
 * gets on approval. A launch that cannot be proposed is recorded as that run, with the reason.
 */
@Injectable()
export class ProposedLaunches {
  private readonly turns = new Turns();

  constructor(
    private readonly governance: GovernanceClient,
    private readonly starter: RunStarter,
    private readonly log: EventLog,
    private readonly bus: Bus,
  ) {}

  file(launch: Launch, request: RunRequest, worker: Worker): Promise<unknown> {
    const { workspaceId, id } = launch;
    // In turn, or a burst of records would all find room under the limit.
    return this.turns.take(request.target.id, async () => {
      if (await this.log.find(workspaceId, { stream: runStream(id), version: 1 })) return;
      const skip = (message: string): Promise<unknown> =>
        this.starter.refuse(launch, { status: 'skipped', message });
      if (await this.isFull(launch, worker)) {
        return skip(
          `The playbook already has ${worker.maxPending} waiting for approval, which is the worker's maxPendingApprovals.`,
        );
      }
      const verdict = await this.governance.ask(workerIntent(launch, request, worker));
      if (verdict.decision === 'deny') return skip(verdict.reason);
      if (verdict.decision === 'allow' || !verdict.duplicate) return;
      return skip(
        `The same launch still waits for approval, as the proposal ${verdict.proposalId}.`,
      );
    });
  }

  private async isFull(
    { workspaceId, id, header }: Launch,
    { maxPending }: Worker,
  ): Promise<boolean> {
    const viewer = { workspaceId, actor: header.actor };
    const { total } = await this.bus.expect(listProposals, {
      ...viewer,
      status: 'pending',
      definitionId: header.target.id,
      mine: true,
      limit: 1,
    });
    // A second delivery must not be stopped by the proposal that the first one filed.
    return (
      total >= maxPending &&
      (await this.bus.ask(readProposal, { ...viewer, id })) instanceof Refusal
    );
  }
}
