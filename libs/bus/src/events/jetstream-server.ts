import { setTimeout as sleep } from 'node:timers/promises';
import { applyDecorators, Logger, UseFilters } from '@nestjs/common';
import { type CustomTransportStrategy, EventPattern, Server } from '@nestjs/microservices';
import type { LoggedEvent } from '@playbus/contracts';
import { decodeDelivery, type Outbox } from '@playbus/event-store';
import { type ConsumerMessages, Events, type JsMsg, type NatsConnection } from 'nats';
import { lastValueFrom } from 'rxjs';
import { KeepErrors } from '../keep-errors.filter';
import { Loop } from '../loop';
import { deliver } from './deliver';
import { ACK_WAIT_MS, joinQueue, publisher, readMessage } from './queue';

const JETSTREAM = Symbol('JetStream');
const PATTERN = 'events';
const MAX_MESSAGES_AT_ONCE = 64;
const MAX_BYTES_AT_ONCE = 1024 * 1024;

/**
 * Makes a controller's method its service's handler of logged events. It gets them in batches, at
 * least once and in no set order, and resolves when its own work on them is committed.
 */
export function ConsumesEvents(): MethodDecorator {
  return applyDecorators(EventPattern(PATTERN, JETSTREAM), UseFilters(KeepErrors));
}

/** A Nest transport that feeds a service what the outbox owes it, through JetStream. */
export class JetStreamServer extends Server implements CustomTransportStrategy {
  override transportId = JETSTREAM;
  protected override readonly logger = new Logger(JetStreamServer.name);
  private readonly handling = new Map<string, { message: JsMsg; done: Promise<void> }>();
  private loops: Loop[] = [];
  private messages?: ConsumerMessages;
  private closed = false;

  constructor(
    private readonly connection: NatsConnection,
    private readonly outbox: Outbox,
  ) {
    super();
  }

  async listen(callback: (error?: unknown) => void): Promise<void> {
    try {
      this.messages = await joinQueue(this.connection, this.outbox.consumer);
    } catch (error) {
      return callback(error);
    }
    this.loops = [
      new Loop('consume events', 250, () => this.consume()),
      new Loop('republish overdue events', 500, () => this.republish()),
      new Loop('extend deliveries', ACK_WAIT_MS / 3, async () => {
        for (const { message } of this.handling.values()) message.working();
      }),
    ];
    void this.rejoinOnReconnect();
    callback();
  }

  async close(): Promise<void> {
    this.closed = true;
    this.messages?.stop();
    const stopped = this.loops.map((loop) => loop.stop());
    const patience = sleep(2000, undefined, { ref: false });
    await Promise.race([Promise.all([...stopped, ...this.unfinished()]), patience]);
  }

  on(): never {
    throw new Error('This transport emits no status events.');
  }

  unwrap<Native>(): Native {
    return this.connection as Native;
  }

  private async consume(): Promise<void> {
    const messages = (this.messages ??= await joinQueue(this.connection, this.outbox.consumer));
    if (this.closed) messages.stop();
    try {
      for await (const message of messages) {
        if (this.closed) {
          message.nak();
          continue;
        }
        this.take(message);
        while (this.saturated) await Promise.race(this.unfinished());
      }
    } finally {
      this.messages = undefined;
    }
  }

  private get saturated(): boolean {
    let bytes = 0;
    for (const { message } of this.handling.values()) bytes += message.data.length;
    return this.handling.size >= MAX_MESSAGES_AT_ONCE || bytes >= MAX_BYTES_AT_ONCE;
  }

  private unfinished(): Promise<void>[] {
    return [...this.handling.values()].map(({ done }) => done);
  }

  /** Behind a backlog, an entry can come again while its first message is still being handled. */
  private take(message: JsMsg): void {
    const { entryId, events } = readMessage(message.data);
    if (this.handling.has(entryId)) return message.ack();
    // Reading a redelivered entry from the outbox shows whether it has been settled meanwhile.
    const inline = message.redelivered ? '' : events;
    const done = this.receive(message, entryId, inline).finally(() =>
      this.handling.delete(entryId),
    );
    this.handling.set(entryId, { message, done });
  }

  private async receive(message: JsMsg, entryId: string, events: string): Promise<void> {
    try {
      const batch = await (events ? decodeDelivery(events) : this.outbox.events(entryId));
      await deliver(
        this.outbox,
        { entryId, events: batch },
        (some) => this.handle(some),
        this.logger,
      );
    } catch (error) {
      this.logger.warn(`A delivery will be repeated: ${(error as Error).message}`);
    }
    // Also after a failure: the outbox retries, and a delayed nak would keep its pending slot.
    if (!this.connection.isClosed()) message.ack();
  }

  private async handle(events: LoggedEvent[]): Promise<void> {
    const handled = await this.messageHandlers.get(PATTERN)?.(events);
    await lastValueFrom(this.transformToObservable(handled));
  }

  /** Behind a backlog, most overdue entries are merely queued; a trickle finds those that are lost. */
  private async republish(): Promise<void> {
    const publish = publisher(this.connection);
    for (const entryId of await this.outbox.claimOverdue(this.saturated ? 10 : 1000)) {
      publish(this.outbox.consumer, entryId);
    }
  }

  /** NATS may have come back without its data. */
  private async rejoinOnReconnect(): Promise<void> {
    for await (const { type } of this.connection.status()) {
      if (type === Events.Reconnect) this.messages?.stop();
    }
  }
}
