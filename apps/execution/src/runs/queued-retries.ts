import { Injectable } from '@nestjs/common';
import {
  type Action,
  type LoggedEvent,
  type QueuedRetry,
  RETRY_QUEUED,
  RUN_LEFT,
  type RunLeft,
} from '@playbus/contracts';
import { type Appended, EventLog } from '@playbus/event-store';
import type { RunProgress } from '@playbus/flow';
import { RUN_ADVANCED, type RunDetail, type RunRef, runStream } from './run-record';

type Queued = RunDetail & { retry: QueuedRetry; failed: RunProgress };

/**
 * A retry of a run under a concurrency limit waits its turn, like a new run. Meanwhile the run shows
 * as waiting, and the last event of its stream says so; its steps are untouched.
 */
@Injectable()
export class QueuedRetries {
  constructor(private readonly log: EventLog) {}

  enqueue(
    { workspaceId, actor, key }: Pick<Action<never>, 'workspaceId' | 'actor' | 'key'>,
    { id, version }: RunRef & { version: number },
    failed: RunProgress,
  ): Promise<Appended> {
    const message = "Its retry waits for a place under its trigger's concurrency limit.";
    const detail: Queued = {
      events: [],
      progress: { ...failed, status: 'waiting', message, error: undefined },
      retry: { runId: id, ticket: key, actor },
      failed,
    };
    const event = { stream: runStream(id), version: version + 1, type: RETRY_QUEUED, detail };
    return this.log.append({
      workspaceId,
      actor,
      actionKey: key,
      events: [{ ...event, deliverTo: ['triggering'] }],
    });
  }

  /** The ticket of the retry that waits, if the run's stream ends at `version`. */
  async ticketAt({ workspaceId, id }: RunRef, version: number): Promise<string | undefined> {
    const event = await this.log.find<Queued>(workspaceId, { stream: runStream(id), version });
    return event?.type === RETRY_QUEUED ? event.detail.retry.ticket : undefined;
  }

  /** Leaves the run failed, as it was. Resolves with whether a retry was waiting. */
  async withdraw(
    { workspaceId, id }: RunRef,
    message: string,
    { ticket, actionKey }: { ticket?: string; actionKey?: string },
  ): Promise<boolean> {
    const stream = runStream(id);
    const last = await this.log.last(workspaceId, stream);
    if (last?.type !== RETRY_QUEUED) return false;
    const { version, actor, detail } = last as LoggedEvent<Queued>;
    if (ticket && ticket !== detail.retry.ticket) return false;
    const back: RunDetail = { events: [], progress: { ...detail.failed, message } };
    const events = [{ stream, version: version + 1, type: RUN_ADVANCED, detail: back }];
    return (await this.log.append({ workspaceId, actor, actionKey, events })) === 'committed';
  }

  /** Gives back a turn that is not used. Said any earlier, it could overtake the request for it. */
  async forgo(workspaceId: string, { ticket, actor }: QueuedRetry, queue?: string): Promise<void> {
    const detail: RunLeft = { runId: ticket, queue };
    const event = { stream: `ticket:${ticket}`, version: 1, type: RUN_LEFT, detail };
    await this.log.append({
      workspaceId,
      actor,
      events: [{ ...event, deliverTo: ['triggering'] }],
    });
  }
}
