import { Injectable } from '@nestjs/common';
import {
  eventId,
  type LoggedEvent,
  type NewEvent,
  type NewNotification,
  type Origin,
  type ProposalNotice,
  type QuestionNotices,
  QUESTIONS_CHANGED,
  type RunFailureNotice,
} from '@playbus/contracts';
import { derivedId, EventLog } from '@playbus/event-store';
import { Settings } from '@playbus/service';
import { decideNotify } from '../inbox/notification';
import { forwardQueued } from './forward';
import {
  decideTelling,
  failureNotice,
  failureStream,
  proposalNotice,
  questionNotice,
  type Told,
} from './notice';

const SYSTEM = { kind: 'system' } as const;

/** Tells approvers of a proposal, a user of a question, and an owner that runs are failing. */
@Injectable()
export class Notices {
  constructor(
    private readonly log: EventLog,
    private readonly settings: Settings,
  ) {}

  async hear(event: LoggedEvent): Promise<void> {
    const { notice, failure } = (event.detail ?? {}) as Partial<ProposalNotice & RunFailureNotice>;
    const origin: Origin = { workspaceId: event.workspaceId, actor: SYSTEM };
    if (notice && event.type === 'proposal.created.completed')
      await this.tellApprovers(origin, notice);
    if (failure && event.type === 'run.finish.completed')
      await this.tellOwner(origin, failure, event.time);
    if (event.type === QUESTIONS_CHANGED)
      await this.tellAsked(origin, event as LoggedEvent<QuestionNotices>);
  }

  private async tellAsked(origin: Origin, event: LoggedEvent<QuestionNotices>): Promise<void> {
    const told = event.detail.unseen.map((question) => {
      const id = derivedId('question-notice', eventId(event), question.id);
      const events = this.tell(id, question.userId, questionNotice(question), question.runId);
      return this.log.append({ ...origin, events });
    });
    await Promise.all(told);
  }

  /** A repeat conflicts with the first, and so tells nobody. */
  private async tellApprovers(origin: Origin, notice: ProposalNotice['notice']): Promise<void> {
    const told = notice.approverIds.map((userId) => {
      const id = derivedId('proposal-notice', notice.proposalId, userId);
      const events = this.tell(id, userId, proposalNotice(notice), notice.runId);
      return this.log.append({ ...origin, events });
    });
    await Promise.all(told);
  }

  private async tellOwner(
    origin: Origin,
    failure: RunFailureNotice['failure'],
    failedAt: string,
  ): Promise<void> {
    const stream = failureStream(failure);
    const news = async (): Promise<NewEvent | undefined> =>
      decideTelling(await this.log.last<Told>(origin.workspaceId, stream), failure, failedAt);
    // In a storm of failures these looks share one query; those below take turns.
    if (!(await news())) return;
    await this.log.execute(origin, {
      contends: stream,
      decide: async () => {
        const telling = await news();
        if (!telling) return { events: [], result: null };
        const id = derivedId(stream, telling.version);
        const told = this.tell(id, failure.ownerId, failureNotice(failure), failure.runId);
        return { events: [telling, ...told], result: null };
      },
    });
  }

  private tell(id: string, userId: string, content: NewNotification, runId?: string): NewEvent[] {
    const { events, result } = decideNotify(
      { id, userId, runId },
      content,
      new Date().toISOString(),
    );
    return [
      // Without data, a notice triggers nothing: an automation could otherwise feed on its own.
      ...events.map((event) => ({ ...event, data: undefined })),
      ...this.settings.sending.noticeChannels.map((channel) => forwardQueued(result, channel)),
    ];
  }
}
