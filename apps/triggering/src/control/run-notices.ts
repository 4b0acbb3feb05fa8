import { Injectable } from '@nestjs/common';
import {
  type LoggedEvent,
  type NewEvent,
  type QueuedRetry,
  RETRY_QUEUED,
  RUN_LEFT,
  type RunLeft,
} from '@playbus/contracts';
import { EventLog } from '@playbus/event-store';
import { fireStream, type HeldFire, resubmit } from '@playbus/firing';
import { FIRE_LEFT, leftStream } from './held.table';
import { LaneChecks } from './lane-checks';

/** What execution says of runs under flow control: one has ended, or is to be retried. */
@Injectable()
export class RunNotices {
  constructor(
    private readonly log: EventLog,
    private readonly checks: LaneChecks,
  ) {}

  async note(events: LoggedEvent[]): Promise<void> {
    const notices = events.filter(({ type }) => type === RUN_LEFT || type === RETRY_QUEUED);
    if (notices.length === 0) return;
    await Promise.all(
      notices.map(async (notice) =>
        this.log.append({
          workspaceId: notice.workspaceId,
          actor: { kind: 'system' },
          events: [await this.answer(notice)],
        }),
      ),
    );
    this.checks.hurry();
  }

  private async answer({
    workspaceId,
    type,
    detail,
    position,
    time,
  }: LoggedEvent): Promise<NewEvent> {
    if (type === RUN_LEFT)
      return { stream: leftStream((detail as RunLeft).runId), version: 1, type: FIRE_LEFT, detail };
    const { retry } = detail as { retry: QueuedRetry };
    const first = await this.log.find<HeldFire>(workspaceId, {
      stream: fireStream(retry.runId),
      version: 1,
    });
    if (!first) throw new Error(`The fire of the run ${retry.runId} is not in the log.`);
    return resubmit(first.detail, retry, { position, time });
  }
}
