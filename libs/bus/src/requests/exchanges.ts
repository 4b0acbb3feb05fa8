import { type RequestType, TimedOut, Unavailable } from '@playbus/contracts';
import { createInbox, type Msg, type NatsConnection } from 'nats';
import { FRAMING, SIGN_OF_LIFE_MS, subjectOf } from './wire';

/** A request is lost after a third of its time without a sign of life, but no sooner than this. */
const LEAST_SILENCE_MS = 5000;

/** Nobody works on the request: its replica has died or is frozen, or NATS has dropped it. */
export class RequestLost extends TimedOut {}

interface Exchange {
  /** Since the last sign of life. */
  silentMs: number;
  patienceMs: number;
  answer(body: string): void;
  fail(Failure: typeof Unavailable, cause?: unknown): void;
}

/**
 * The asking side of Nest's request and reply. All replies come through one subscription: Nest's own
 * client makes and ends one for each request.
 */
export class Exchanges {
  private readonly inbox = createInbox();
  /** By the subject of the reply. */
  private readonly open = new Map<string, Exchange>();
  private made = 0;

  constructor(private readonly connection: NatsConnection) {
    connection.subscribe(`${this.inbox}.*`, {
      callback: (error, reply) => error ?? this.hear(reply),
    });
    setInterval(() => this.countSilence(), SIGN_OF_LIFE_MS).unref();
  }

  make(request: RequestType<never, unknown>, data: string, timeoutMs: number): Promise<string> {
    return new Promise((resolve, reject) => {
      const id = String(++this.made);
      const reply = `${this.inbox}.${id}`;
      const answer = (body: string): void => {
        clearTimeout(timer);
        this.open.delete(reply);
        resolve(body);
      };
      const fail: Exchange['fail'] = (Failure, cause) => {
        clearTimeout(timer);
        this.open.delete(reply);
        reject(new Failure(`The ${request.owner} service did not answer.`, { cause }));
      };
      const timer = setTimeout(fail, timeoutMs, TimedOut);
      const patienceMs = Math.max(LEAST_SILENCE_MS, timeoutMs / 3);
      this.open.set(reply, { silentMs: 0, patienceMs, answer, fail });
      const pattern = subjectOf(request);
      try {
        this.connection.publish(pattern, FRAMING.serializer.serialize({ id, pattern, data }).data, {
          reply,
        });
      } catch (cause) {
        fail(Unavailable, cause);
      }
    });
  }

  private hear({ subject, data }: Msg): void {
    const exchange = this.open.get(subject);
    if (!exchange) return;
    // NATS itself answers, with no body, when nobody listens.
    if (data.length === 0) return exchange.fail(Unavailable);
    const { response, err } = FRAMING.deserializer.deserialize(data);
    if (err) exchange.fail(Unavailable, err);
    else if (response) exchange.answer(response);
    else exchange.silentMs = 0;
  }

  /** It counts beats and reads no clock, so that a pause of this process is not taken for another's. */
  private countSilence(): void {
    for (const exchange of this.open.values()) {
      exchange.silentMs += SIGN_OF_LIFE_MS;
      if (exchange.silentMs >= exchange.patienceMs) exchange.fail(RequestLost);
    }
  }
}
