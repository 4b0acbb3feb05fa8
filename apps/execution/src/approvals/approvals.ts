import { Injectable } from '@nestjs/common';
import { Bus } from '@playbus/bus';
import { type Intent, type ProposalDecided, reportOutcome } from '@playbus/contracts';
import { derivedId } from '@playbus/event-store';
import { FlowMachine } from '../driver/machine';
import { RunDriver } from '../driver/run-driver';
import { RunLoader } from '../driver/run-loader';
import { sessionIdOf } from '../launches/run-starter';
import { hasLooseEnds, type RunHeader, type RunRef } from '../runs/run-record';
import { StageGates } from '../sessions/stage-gates';
import { GATE_STEP } from '../sessions/work-events';

/** Carries out what people have decided about proposals. */
@Injectable()
export class Approvals {
  constructor(
    private readonly driver: RunDriver,
    private readonly loader: RunLoader,
    private readonly bus: Bus,
    private readonly gates: StageGates,
  ) {}

  async act(
    workspaceId: string,
    { waiting, errand, ...decision }: ProposalDecided['decided'],
  ): Promise<void> {
    if (waiting?.step === GATE_STEP) {
      await this.gates.settle({ workspaceId, id: sessionIdOf(waiting.runId) }, decision);
    } else if (waiting) {
      const run = { workspaceId, id: waiting.runId };
      const taken = await this.driver.send(run, {
        type: 'decision',
        step: waiting.step,
        ...decision,
      });
      if (!taken && decision.status === 'approved') await this.failIfOver(run, decision.proposalId);
    }
    if (errand) await this.startErrand(errand);
  }

  /** An approval that comes as its run ends must not stand as if its action had been performed. */
  private async failIfOver(run: RunRef, key: string): Promise<void> {
    const history = await this.loader.history(run);
    if (!history || !hasLooseEnds(history.progress)) return;
    const error = { code: 'run_has_ended', message: 'Its run ended before it could be performed.' };
    await this.bus.expect(reportOutcome, { workspaceId: run.workspaceId, key, error });
  }

  /** An approved action that no step waits for becomes a hidden run, for its lease and its retries. */
  private async startErrand(errand: Intent): Promise<void> {
    const { workspaceId, key, actor, verb, step } = errand;
    const id = derivedId('errand', key);
    const header: RunHeader = {
      target: {
        kind: 'automation',
        id: step?.definitionId ?? key,
        name: verb,
        version: 0,
        ownerId: actor.userId ?? '',
      },
      actor,
      chain: { rootId: id, depth: 1 },
      start: { trigger: {} },
      errand,
    };
    const machine = FlowMachine.starting(this.loader.flowOfErrand(errand), header);
    await this.driver.open(
      { workspaceId, id, header, machine, version: 0 },
      machine.advance({ type: 'start' }),
    );
  }
}
