import { Refusal, type RequestType, Unavailable } from '@playbus/contracts';
import { Events, type NatsConnection } from 'nats';
import { Exchanges } from './exchanges';
import type { Reply, Wire } from './wire';

const REQUEST_TIMEOUT_MS = 15_000;

/** How one service reaches the others. */
export class Bus {
  private readonly exchanges: Exchanges;

  constructor(
    readonly connection: NatsConnection,
    private readonly wire: Wire,
  ) {
    this.exchanges = new Exchanges(connection);
  }

  /** Throws `Unavailable` when no answer comes; the request may or may not have been carried out. */
  async ask<Input, Output>(
    request: RequestType<Input, Output>,
    input: NoInfer<Input>,
    timeoutMs = REQUEST_TIMEOUT_MS,
  ): Promise<Output | Refusal> {
    const body = await this.exchanges.make(request, await this.wire.encode(input), timeoutMs);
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
