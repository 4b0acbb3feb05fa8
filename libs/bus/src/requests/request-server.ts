import { applyDecorators, Logger, UseFilters } from '@nestjs/common';
import { type MessageHandler, MessagePattern, ServerNats, Transport } from '@nestjs/microservices';
import { Refusal, type RequestType, type ServiceName } from '@playbus/contracts';
import { isOutage } from '@playbus/event-store';
import type { Msg, NatsConnection, Subscription } from 'nats';
import { lastValueFrom } from 'rxjs';
import { KeepErrors } from '../keep-errors.filter';
import { FRAMING, type Reply, SIGN_OF_LIFE, SIGN_OF_LIFE_MS, subjectOf, type Wire } from './wire';

type Handler<Input, Output> = (input: Input) => Promise<Output | Refusal>;

/** Makes a controller's method the handler of a request or a verb, and checks its signature. */
export function Answers<Input, Output>(
  request: RequestType<Input, Output>,
): <Method extends Handler<Input, Output>>(
  target: object,
  name: string,
  descriptor: TypedPropertyDescriptor<Method>,
) => void {
  return applyDecorators(
    MessagePattern(subjectOf(request), Transport.NATS),
    UseFilters(KeepErrors),
  );
}

/** Nest's NATS server on the service's one connection. Replicas share the requests. */
export class RequestServer extends ServerNats {
  protected override readonly logger = new Logger(RequestServer.name);
  private readonly answering = new Set<Promise<string>>();
  private readonly inHand = new Set<Msg>();
  private readonly signs = setInterval(() => this.giveSignsOfLife(), SIGN_OF_LIFE_MS).unref();

  constructor(
    private readonly connection: NatsConnection,
    private readonly wire: Wire,
    service: ServiceName,
  ) {
    super({ queue: service, ...FRAMING });
  }

  override createNatsClient(): Promise<NatsConnection> {
    return Promise.resolve(this.connection);
  }

  /** The connection's owner reports its state. */
  override async handleStatusUpdates(): Promise<void> {}

  /** Nest's own first tries the subject as JSON, which costs an exception for every request. */
  override getHandlerByPattern(subject: string): MessageHandler | null {
    return this.messageHandlers.get(subject) ?? null;
  }

  override handleMessage(subject: string, request: Msg): Promise<void> {
    this.inHand.add(request);
    return super.handleMessage(subject, request).finally(() => this.inHand.delete(request));
  }

  override addHandler(subject: string, handler: MessageHandler): void {
    super.addHandler(subject, (body: string) => {
      const answer = this.answer(subject, handler, body).finally(() =>
        this.answering.delete(answer),
      );
      this.answering.add(answer);
      return answer;
    });
  }

  /** Takes no more requests and finishes those that it has. The connection stays open. */
  override async close(): Promise<void> {
    const { subscriptions } = this as unknown as { subscriptions: Subscription[] };
    for (const subscription of subscriptions) subscription.unsubscribe();
    await Promise.allSettled(this.answering);
    clearInterval(this.signs);
  }

  private giveSignsOfLife(): void {
    if (!this.connection.isClosed())
      for (const request of this.inHand) request.respond(SIGN_OF_LIFE);
  }

  private async answer(subject: string, handler: MessageHandler, body: string): Promise<string> {
    try {
      const handled = await handler(await this.wire.decode(body));
      const value: unknown = await lastValueFrom(this.transformToObservable(handled));
      const reply: Reply = value instanceof Refusal ? { refusal: value } : { value };
      return await this.wire.encode(reply);
    } catch (error) {
      const { message } = error as Error;
      if (isOutage(error)) return this.wire.encode({ outage: message } satisfies Reply);
      this.logger.error(error, subject);
      return this.wire.encode({ fault: message } satisfies Reply);
    }
  }
}
