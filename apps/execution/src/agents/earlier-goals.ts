import { Injectable } from '@nestjs/common';
import { isFinished, Refusal } from '@playbus/contracts';
import { EventLog } from '@playbus/event-store';
import { Upkeep } from '@playbus/service';
import { DataSource } from 'typeorm';
import { RunLoader } from '../driver/run-loader';
import { runOrigin, type RunRef, runStream } from '../runs/run-record';
import { Goals, opensGoal } from './goals';
import { offersChanged } from './offers';

/** Only a release without agent work left this message on a run. */
const UNOFFERED = `SELECT id, workspace_id AS "workspaceId" FROM execution.runs AS run
  WHERE status = 'waiting' AND message = 'Its session is open, and waits for someone to work on the goal.'
    AND NOT EXISTS (SELECT FROM execution.agent_work WHERE run_id = run.id)`;

/** Puts on offer the goals of sessions that were opened before there was agent work. */
@Injectable()
export class EarlierGoals extends Upkeep {
  protected override readonly delayMs = 1000;

  constructor(
    private readonly database: DataSource,
    private readonly loader: RunLoader,
    private readonly goals: Goals,
    private readonly log: EventLog,
  ) {
    super();
  }

  protected async pass(stopping: AbortSignal): Promise<void> {
    for (const run of await this.database.query<RunRef[]>(UNOFFERED)) {
      if (!stopping.aborted) await this.offer(run);
    }
  }

  /** After a conflict the run has ended, or another replica has done this. */
  private async offer(run: RunRef): Promise<void> {
    const history = await this.loader.history(run);
    if (!history || isFinished(history.progress.status)) return;
    if (history.header.work || !opensGoal(history.header)) return;
    const work = await this.goals.orderForEarlier(run.workspaceId, history.header);
    if (work instanceof Refusal) return;
    const header = { ...history.header, work };
    const events = offersChanged(header, [], { opens: true, ends: false }).map((event) => ({
      ...event,
      stream: runStream(run.id),
      version: history.version + 1,
      // With the work in its header, the run takes it off offer when it ends.
      detail: { ...(event.detail as object), header },
    }));
    await this.log.append({ ...runOrigin(run, header), events });
  }
}
