import { Injectable, Logger } from '@nestjs/common';
import { inletPrefix, Refusal, storableText } from '@playbus/contracts';
import { DeadLetters, derivedId, EventLog, isOutage } from '@playbus/event-store';
import { Settings } from '@playbus/service';
import { tracer } from '@playbus/telemetry';
import type { JsMsg } from 'nats';
import { DataSource } from 'typeorm';
import { appendEvent } from '../events/append-event';
import { ID_HEADER, readMessage } from './read-message';

/** How much of a refused message's body, and of each other part, its dead letter keeps. */
const KEPT_BYTES = 4096;
const KEPT_CHARACTERS = 300;
const KEPT_HEADERS = 30;

function headersOf({ headers }: JsMsg): Record<string, string> {
  const given = headers?.keys().map((name) => [name.toLowerCase(), headers.get(name)] as const);
  return Object.fromEntries(given?.map(([name, value]) => [name, storableText(value)]) ?? []);
}

function clip(text: string): string {
  return text.slice(0, KEPT_CHARACTERS);
}

/** Moves an inlet's messages to the log, or else to the dead letters. */
@Injectable()
export class Intake {
  private readonly logger = new Logger(Intake.name);
  private readonly letters: DeadLetters;

  constructor(
    private readonly log: EventLog,
    private readonly settings: Settings,
    database: DataSource,
  ) {
    this.letters = new DeadLetters(database);
  }

  /**
   * Acknowledges a message once it is committed as either. Messages that are taken together share
   * a commit. After an outage nothing is acknowledged, and NATS delivers the message again.
   */
  async take(workspaceId: string, message: JsMsg): Promise<void> {
    try {
      await this.commit(workspaceId, message);
      message.ack();
    } catch (error) {
      if (!isOutage(error)) this.logger.error(error);
    }
  }

  private async commit(workspaceId: string, message: JsMsg): Promise<void> {
    const { subject, data, info } = message;
    // The same for each delivery. The time tells it from a message of a stream that NATS has lost.
    const ownId = derivedId('inlet', workspaceId, info.streamSequence, info.timestampNanos);
    const type = storableText(subject.slice(inletPrefix(workspaceId).length));
    const bytes = Buffer.from(data.buffer, data.byteOffset, data.byteLength);
    let headers: Record<string, string> = {};
    let error: string;
    try {
      headers = headersOf(message);
      const events = readMessage({ type, headers, bytes }, this.settings.limits);
      if (!(events instanceof Refusal)) {
        const parent = headers.traceparent;
        const span = tracer()?.start('gateway', 'inlet message', { parent, kind: 'consumer' });
        const origin = { workspaceId, actor: { kind: 'service' as const, trace: span?.trace } };
        await Promise.all(
          events.map((event) => appendEvent(this.log, origin, event.id ?? ownId, event)),
        ).finally(() => span?.end());
        return;
      }
      error = events.message;
    } catch (failure) {
      if (isOutage(failure)) throw failure;
      error = `The message cannot be read: ${(failure as Error).message}`;
    }
    const kept = Object.entries(headers).slice(0, KEPT_HEADERS);
    const refused = {
      eventId: clip(headers[ID_HEADER] ?? ownId),
      eventType: clip(type),
      message: {
        subject: clip(subject),
        headers: Object.fromEntries(kept.map((header) => header.map(clip))),
        body: bytes.toString('utf8', 0, KEPT_BYTES),
        bytes: bytes.length,
      },
    };
    await this.letters.file({ id: ownId, workspaceId, error: error.slice(0, KEPT_BYTES), refused });
  }
}
