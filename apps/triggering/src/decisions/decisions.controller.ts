import { Controller } from '@nestjs/common';
import { Answers, Bus } from '@playbus/bus';
import {
  type ById,
  eventKeys,
  explainEvent,
  type LoggedEvent,
  maySee,
  notFound,
  reaches,
  readProposal,
  readRun,
  Refusal,
  type RunRequest,
  type TriggerDecision,
  type Visibility,
} from '@playbus/contracts';
import { EventLog } from '@playbus/event-store';
import { fireStream, runIdFor, toMatched, type TriggerSpan } from '@playbus/firing';
import { explainMismatch } from '@playbus/triggers';
import { explainControl } from '../control/explain-fire';
import { TriggerSets } from '../matching/trigger-sets';
import { Counts } from '../workers/counts';
import { FIRE_PRUNED } from '../retention/fire-retention';

type Verdict = Pick<TriggerDecision, 'outcome' | 'reason' | 'runId' | 'proposalId'>;

const PENDING: Verdict = { outcome: 'pending', reason: 'It matches, and is about to fire.' };

/** A fire is read from the log. A non-match is not stored, so it is worked out again. */
@Controller()
export class DecisionsController {
  constructor(
    private readonly triggerSets: TriggerSets,
    private readonly counts: Counts,
    private readonly log: EventLog,
    private readonly bus: Bus,
  ) {}

  @Answers(explainEvent)
  async explain({
    workspaceId,
    id,
    visibleTo,
  }: ById & Visibility): Promise<TriggerDecision[] | Refusal> {
    const found = await Promise.all(eventKeys(id).map((key) => this.log.find(workspaceId, key)));
    const event = found.find((candidate) => candidate?.data);
    if (!event || !maySee(visibleTo, event.actor.privateTo)) return notFound('event', id);
    const spans = (await this.triggerSets.reaching(event))
      .at(event.triggerSet)
      .filter(({ trigger }) => !trigger.schedule)
      .filter(({ trigger }) => maySee(visibleTo, trigger.userId));
    return Promise.all(
      spans.map(async (span) => ({
        targetId: span.target.id,
        name: span.target.name,
        userId: span.trigger.userId,
        worker: span.trigger.worker?.key,
        ...(passedOver(event, span) ?? (await this.matched(event, span))),
      })),
    );
  }

  private async matched(event: LoggedEvent, { trigger }: TriggerSpan): Promise<Verdict> {
    const { workspaceId } = event;
    const runId = runIdFor(event, trigger.id);
    const min = trigger.worker?.count?.min;
    const tally = min === undefined ? undefined : await this.counts.recorded(workspaceId, runId);
    if (min !== undefined && tally && !tally.reached) {
      const reason =
        tally.total < min
          ? `The count is ${tally.total}, and min is ${min}.`
          : `The count had already reached ${min}. It fires again after it has been below that.`;
      return { outcome: 'no_match', reason };
    }
    const fire = await this.log.last<RunRequest>(workspaceId, fireStream(runId));
    if (!fire) return PENDING;
    if (fire.type === FIRE_PRUNED) return pruned(fire.detail);
    const controlled = await explainControl(this.log, workspaceId, fire.detail);
    if (controlled) return controlled;
    if (trigger.worker?.mode === 'propose') return this.proposed(workspaceId, fire.detail);
    return { outcome: 'fired', reason: 'It matches.', runId };
  }

  /** Execution files a proposal under the run's id or, if it cannot, records that run as skipped. */
  private async proposed(
    workspaceId: string,
    { runId: id, userId, target }: RunRequest,
  ): Promise<Verdict> {
    const actor = { kind: 'run', userId: userId ?? target.ownerId, privateTo: userId } as const;
    const proposal = await this.bus.ask(readProposal, { workspaceId, actor, id });
    if (!(proposal instanceof Refusal)) {
      const reason = `It matches, and asks first. Its proposal is ${proposal.status}.`;
      return { outcome: 'proposed', reason, proposalId: id, runId: proposal.performedAt && id };
    }
    const run = await this.bus.ask(readRun, { workspaceId, id });
    if (run instanceof Refusal) return PENDING;
    return { outcome: 'limited', reason: run.message ?? run.error ?? run.status, runId: id };
  }
}

function pruned({ stoppedBy, failure }: RunRequest): Verdict {
  if (failure) return { outcome: 'failed', reason: failure };
  if (stoppedBy) return { outcome: 'limited', reason: stoppedBy };
  const reason = 'It matches. What came of it has been pruned (PLAYBUS_RETENTION_DAYS).';
  return { outcome: 'fired', reason };
}

function passedOver(event: LoggedEvent, { trigger, status }: TriggerSpan): Verdict | undefined {
  const mismatch = explainMismatch(trigger, toMatched(event));
  if (mismatch) return { outcome: 'no_match', reason: mismatch };
  if (!reaches(event, trigger.userId)) {
    const reason =
      "It is an event of a personal run, which only that user's personal triggers see.";
    return { outcome: 'no_match', reason };
  }
  const off = trigger.worker?.enabled === false && 'the worker was off';
  const cause = status === 'active' ? off : `its status was ${status}`;
  if (!cause) return undefined;
  return { outcome: 'inactive', reason: `It matches, but ${cause} when the event was logged.` };
}
