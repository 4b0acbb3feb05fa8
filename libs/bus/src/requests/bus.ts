import { ClientNats } from '@nestjs/microservices';
import { Refusal, type RequestType, TimedOut, Unavailable } from '@playbus/contracts';
import { Events, type NatsConnection } from 'nats';
import { firstValueFrom, timeout, TimeoutError } from 'rxjs';
import { FRAMING, type Reply, subjectOf, type Wire } from './wire';

const REQUEST_TIMEOUT_MS = 15_000;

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
    const sent = this.client.send<string>(subjectOf(request), await this.wire.encode(input));
    const body = await firstValueFrom(sent.pipe(timeout(timeoutMs))).catch((cause: unknown) => {
      const Failure = cause instanceof TimeoutError ? TimedOut : Unavailable;
      throw new Failure(`The ${request.owner} service did not answer.`, { cause });
    });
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
}
