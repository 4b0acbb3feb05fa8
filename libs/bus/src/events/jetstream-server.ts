import { setTimeout as sleep } from 'node:timers/promises';
import { applyDecorators, Logger, UseFilters } from '@nestjs/common';
import { type CustomTransportStrategy, EventPattern, Server } from '@nestjs/microservices';
import type { LoggedEvent } from '@playbus/contracts';
import { decodeDelivery, type Outbox } from '@playbus/event-store';
import { type ConsumerMessages, Events, type JsMsg, type NatsConnection } from 'nats';
import { lastValueFrom } from 'rxjs';
import { KeepErrors } from '../keep-errors.filter';
import { Loop } from '../loop';
import { isClustered } from '../work-queue';
import { deliver } from './deliver';
import { ACK_WAIT_MS, joinQueue, publisher, readMessage } from './queue';

const JETSTREAM = Symbol('JetStream');
const PATTERN = 'events';
const MAX_MESSAGES_AT_ONCE = 64;
const MAX_BYTES_AT_ONCE = 1024 * 1024;
const SILENT_MS = 2000;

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
  private readonly handling = new Map<string, { message?: JsMsg; done: Promise<void> }>();
  private loops: Loop[] = [];
  private messages?: ConsumerMessages;
  private heardAt = 0;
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
      // A cluster that has no leader will have one again. The loop goes on trying, and reports.
      if (!isClustered(this.connection)) return callback(error);
    }
    this.loops = [
      new Loop('consume events', 250, () => this.consume()),
      new Loop('republish overdue events', 500, () => this.republish()),
      new Loop('extend deliveries', ACK_WAIT_MS / 3, async () => {
        for (const { message } of this.handling.values()) message?.working();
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
        this.heardAt = Date.now();
        this.take(message);
        while (this.saturated) await Promise.race(this.unfinished());
      }
    } finally {
      this.messages = undefined;
    }
  }

  private get saturated(): boolean {
    let bytes = 0;
    for (const { message } of this.handling.values()) bytes += message?.data.length ?? 0;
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
    this.begin(entryId, message.redelivered ? '' : events, message);
  }

  private begin(entryId: string, events: string, message?: JsMsg): void {
    const done = this.receive(entryId, events, message).finally(() =>
      this.handling.delete(entryId),
    );
    this.handling.set(entryId, { message, done });
  }

  private async receive(entryId: string, events: string, message?: JsMsg): Promise<void> {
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
    if (!this.connection.isClosed()) message?.ack();
  }

  private async handle(events: LoggedEvent[]): Promise<void> {
    const handled = await this.messageHandlers.get(PATTERN)?.(events);
    await lastValueFrom(this.transformToObservable(handled));
  }

  /** Behind a backlog, most overdue entries are merely queued; a trickle finds those that are lost. */
  private async republish(): Promise<void> {
    if (!this.saturated && this.silent) return this.takeFromOutbox();
    const publish = publisher(this.connection);
    for (const entryId of await this.outbox.claimOverdue(this.saturated ? 10 : 1000)) {
      publish(this.outbox.consumer, entryId);
    }
  }

  private get silent(): boolean {
    return Date.now() - this.heardAt > SILENT_MS;
  }

  /** A queue that gives nothing while entries are overdue may be out of order, so they bypass it. */
  private async takeFromOutbox(): Promise<void> {
    while (this.silent && !this.saturated && !this.closed) {
      const room = MAX_MESSAGES_AT_ONCE - this.handling.size;
      const overdue = await this.outbox.claimOverdue(room);
      for (const entryId of overdue) if (!this.handling.has(entryId)) this.begin(entryId, '');
      if (overdue.length < room) return;
      while (this.saturated) await Promise.race(this.unfinished());
    }
  }

  /** NATS may have come back without its data. */
  private async rejoinOnReconnect(): Promise<void> {
    for await (const { type } of this.connection.status()) {
      if (type === Events.Reconnect) this.messages?.stop();
    }
  }
}
