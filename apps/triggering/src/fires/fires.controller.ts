import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import {
  admitChildRun,
  type ById,
  eventKeys,
  explainEvent,
  type InWorkspace,
  type LoggedEvent,
  notFound,
  Refusal,
  type RunRequest,
  type TriggerDecision,
} from '@playbus/contracts';
import { EventLog } from '@playbus/event-store';
import { explainMismatch } from '@playbus/triggers';
import type { TriggerSpan } from '../matching/trigger-history';
import { TriggerSets } from '../matching/trigger-sets';
import { type Applicant, Chains } from './chains';
import { fireStream, runIdFor } from './fire';

@Controller()
export class FiresController {
  constructor(
    private readonly triggerSets: TriggerSets,
    private readonly chains: Chains,
    private readonly log: EventLog,
  ) {}

  @Answers(admitChildRun)
  async admitChild({
    workspaceId,
    runId,
    rootId,
  }: InWorkspace & { runId: string; rootId: string }): Promise<null | Refusal> {
    const stream = fireStream(runId);
    const record: Applicant['record'] = (stoppedBy) => ({
      stream,
      version: 1,
      type: 'playbus.child.counted',
      detail: { stoppedBy },
    });
    await this.chains.admit({ workspaceId, actor: { kind: 'system' } }, rootId, [
      { runId, record },
    ]);
    const stoppedBy = (await this.log.last<{ stoppedBy?: string }>(workspaceId, stream))?.detail
      .stoppedBy;
    return stoppedBy ? new Refusal('forbidden', 'chain_too_large', stoppedBy) : null;
  }

  @Answers(explainEvent)
  async explain({ workspaceId, id }: ById): Promise<TriggerDecision[] | Refusal> {
    const found = await Promise.all(eventKeys(id).map((key) => this.log.find(workspaceId, key)));
    const event = found.find((candidate) => candidate?.data);
    if (!event) return notFound('event', id);
    const spans = (await this.triggerSets.reaching(event)).at(event.triggerSet);
    return Promise.all(spans.map((span) => this.decision(event, span)));
  }

  /** A fire is read from the log. A non-match is not stored, so it is worked out again. */
  private async decision(
    event: LoggedEvent,
    { trigger, target, status }: TriggerSpan,
  ): Promise<TriggerDecision> {
    const about = { targetId: target.id, name: target.name };
    const mismatch = explainMismatch(trigger, {
      type: event.type,
      data: event.data ?? {},
      time: event.time,
    });
    if (mismatch) return { ...about, outcome: 'no_match', reason: mismatch };
    if (status !== 'active') {
      return {
        ...about,
        outcome: 'inactive',
        reason: `It matches, but its status was ${status} when the event was logged.`,
      };
    }
    const runId = runIdFor(event, trigger.id);
    const fire = await this.log.last<RunRequest>(event.workspaceId, fireStream(runId));
    if (!fire) return { ...about, outcome: 'pending', reason: 'It matches, and is about to fire.' };
    const { stoppedBy } = fire.detail;
    return {
      ...about,
      outcome: stoppedBy ? 'limited' : 'fired',
      reason: stoppedBy ?? 'It matches.',
      runId,
    };
  }
}
