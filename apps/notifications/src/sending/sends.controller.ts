import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import {
  type Action,
  type Email,
  type JsonObject,
  Refusal,
  sendEmail,
  sendSlack,
  sendSms,
  type SlackMessage,
  type Verb,
} from '@playbus/contracts';
import { EventLog, Turns } from '@playbus/event-store';
import { Settings } from '@playbus/service';
import { mail } from './email';
import { postToSlack } from './slack';
import { textWithTwilio } from './sms';

const PARTLY_SENT = 'playbus.send.partial';

/** A send's stream has one event for each attempt that reached somebody. */
interface Progress<Result> {
  /** Set once it has reached everybody. */
  result?: Result;
  reached?: string[];
}

type Attempt<Result> = { result: Result } | { reached: string[]; shortfall: Refusal } | Refusal;

function whole<Result>(answer: Result | Refusal): Attempt<Result> {
  return answer instanceof Refusal ? answer : { result: answer };
}

@Controller()
export class SendsController {
  private readonly turns = new Turns();

  constructor(
    private readonly log: EventLog,
    private readonly settings: Settings,
  ) {}

  @Answers(sendEmail)
  email(action: Action<Email>): Promise<{ messageId: string } | Refusal> {
    return this.once<Email, { messageId: string }>(sendEmail, action, async (earlier) => {
      const mailed = await mail(this.settings.sending, action.key, action.args, earlier);
      if (mailed instanceof Refusal) return mailed;
      const { messageId, reached, shortfall } = mailed;
      return shortfall ? { reached, shortfall } : { result: { messageId } };
    });
  }

  @Answers(sendSlack)
  slack(action: Action<SlackMessage>): Promise<{ channel: string; ts: string } | Refusal> {
    return this.once(sendSlack, action, () =>
      postToSlack(this.settings.sending, action.args).then(whole),
    );
  }

  @Answers(sendSms)
  sms(action: Action<{ to: string; body: string }>): Promise<{ sid: string } | Refusal> {
    return this.once(sendSms, action, () =>
      textWithTwilio(this.settings.sending, action.args).then(whole),
    );
  }

  /** Unlike `log.perform`, it looks before it acts, since a send cannot be rolled back. */
  private once<Args, Result extends JsonObject>(
    verb: Verb<Args, Result>,
    { workspaceId, actor, cause, key, proposalId }: Action<Args>,
    send: (earlier: { reached?: string[] }) => Promise<Attempt<Result>>,
  ): Promise<Result | Refusal> {
    const stream = `send:${key}`;
    return this.turns.take(workspaceId + stream, async () => {
      const last = await this.log.last<Progress<Result>>(workspaceId, stream);
      if (last?.detail.result) return last.detail.result;
      const attempt = await send(last?.detail ?? {});
      if (attempt instanceof Refusal) return attempt;
      const origin = { workspaceId, actor, cause };
      const place = { stream, version: (last?.version ?? 0) + 1 };
      // A conflict means that another replica has logged the same send, which is as good.
      if ('shortfall' in attempt) {
        const event = { ...place, type: PARTLY_SENT, detail: { reached: attempt.reached } };
        await this.log.append({ ...origin, events: [event] });
        return attempt.shortfall;
      }
      // Every member can read an event's data, so it holds the provider's ids and nothing else.
      const type = `${verb.name}.completed`;
      const event = { ...place, type, subjectId: key, data: attempt.result, detail: attempt };
      await this.log.append({ ...origin, actionKey: key, proposalId, events: [event] });
      return attempt.result;
    });
  }
}
