import { ClientNats } from '@nestjs/microservices';
import { Refusal, type RequestType, TimedOut, Unavailable } from '@playbus/contracts';
import { Events, type NatsConnection } from 'nats';
import { RequestLost, type Silence, Silences } from './silences';
import { FRAMING, type Reply, subjectOf, type Wire } from './wire';

const REQUEST_TIMEOUT_MS = 15_000;
/** A request is lost after a third of its time without a sign of life, but no sooner than this. */
const LEAST_SILENCE_MS = 5000;

class SharedConnectionClient extends ClientNats {
  constructor(private readonly connection: NatsConnection) {
    super(FRAMING as ConstructorParameters<typeof ClientNats>[0]);
  }

  override createClient(): Promise<NatsConnection> {
    return Promise.resolve(this.connection);
  }
}

/** How one service reaches the others. */
export class Bus {
  private readonly client: ClientNats;
  private readonly silences = new Silences();

  constructor(
    readonly connection: NatsConnection,
    private readonly wire: Wire,
  ) {
    this.client = new SharedConnectionClient(connection);
  }

  /** Throws `Unavailable` when no answer comes; the request may or may not have been carried out. */
  async ask<Input, Output>(
    request: RequestType<Input, Output>,
    input: NoInfer<Input>,
    timeoutMs = REQUEST_TIMEOUT_MS,
  ): Promise<Output | Refusal> {
    const body = await this.exchange(request, await this.wire.encode(input), timeoutMs);
    const reply = (await this.wire.decode(body)) as Reply;
    if ('outage' in reply) throw new Unavailable(reply.outage);
    if ('fault' in reply) throw new Error(`${request.name} failed: ${reply.fault}`);
    if (!('refusal' in reply)) return reply.value as Output;
    const { kind, code, message, problems, retryAfterMs } = reply.refusal;
    return new Refusal(kind, code, message, problems, retryAfterMs);
  }

  /** For a request that has no reason to be refused. */
  async expect<Input, Output>(
    request: RequestType<Input, Output>,
    input: NoInfer<Input>,
  ): Promise<Output> {
    const answer = await this.ask(request, input);
    if (answer instanceof Refusal)
      throw new Error(`${request.name} was refused: ${answer.message}`);
    return answer;
  }

  /** Tells every replica that is listening now. Nothing may depend on its arrival but speed. */
  announce(topic: string): void {
    this.connection.publish(`playbus.notice.${topic}`);
  }

  /** `listener` is also called after a reconnection, since a notice may have been missed. */
  onNotice(topic: string, listener: () => void): void {
    this.connection.subscribe(`playbus.notice.${topic}`, { callback: listener });
    void (async (): Promise<void> => {
      for await (const { type } of this.connection.status())
        if (type === Events.Reconnect) listener();
    })();
  }

  private exchange(
    request: RequestType<never, unknown>,
    body: string,
    timeoutMs: number,
  ): Promise<string> {
    return new Promise((resolve, reject) => {
      const end = (): void => {
        clearTimeout(timer);
        this.silences.open.delete(silence);
        replies.unsubscribe();
      };
      const fail = (Failure: typeof Unavailable, cause?: unknown): void => {
        reject(new Failure(`The ${request.owner} service did not answer.`, { cause }));
        end();
      };
      const timer = setTimeout(fail, timeoutMs, TimedOut);
      const limitMs = Math.max(LEAST_SILENCE_MS, timeoutMs / 3);
      const silence: Silence = { ms: 0, limitMs, onLimit: () => fail(RequestLost) };
      this.silences.open.add(silence);
      const replies = this.client.send<string>(subjectOf(request), body).subscribe({
        next: (reply) => {
          silence.ms = 0;
          if (!reply) return;
          resolve(reply);
          end();
        },
        error: (cause) => fail(Unavailable, cause),
      });
    });
  }
}
