import { Injectable } from '@nestjs/common';
import { Bus, fitsMessage } from '@playbus/bus';
import { type LoggedEvent, stringifyJson, Unavailable } from '@playbus/contracts';
import { derivedId, KeyedConnection, scanPages, toEventView } from '@playbus/event-store';
import { patternRegex } from '@playbus/triggers';
import { headers, type NatsError } from 'nats';
import { isOver, reach, type Turn } from './turn';

type Send = (body: string, messageId: string) => unknown;

/** Publishes a replay's events to a subject, oldest first, for a service downstream. */
@Injectable()
export class PublishingTurns {
  constructor(
    private readonly connection: KeyedConnection,
    private readonly bus: Bus,
  ) {}

  /** Resolves with whether the last event is done. */
  async take(turn: Turn, subject: string): Promise<boolean> {
    const { workspaceId, replay, cursor } = turn;
    const { since, until, type } = replay;
    const typeRegex = type && patternRegex(type);
    const scan = { workspaceId, since, until, typeRegex, after: cursor.event };
    for await (const { events, reached } of scanPages(this.connection, scan)) {
      const sending: LoggedEvent[] = [];
      let taken = 0;
      for (; taken < events.length && turn.allowance > 0; taken++) {
        const event = events[taken] as LoggedEvent;
        if (event.actor.imported && !replay.backfill) replay.needBackfill++;
        else sending.push(event);
        if (replay.mode === 'all' && sending.at(-1) === event) turn.allowance--;
      }
      if (replay.mode === 'all' && sending.length > 0) {
        await this.publish(subject, replay.id, sending);
        replay.published += sending.length;
      }
      replay.events += taken;
      replay.matched += sending.length;
      if (events[0]) reach(turn, events[0]);
      reach(turn, taken === events.length ? reached : (events[taken - 1] as LoggedEvent));
      if (isOver(turn)) return false;
    }
    return true;
  }

  private async publish(subject: string, replayId: string, events: LoggedEvent[]): Promise<void> {
    try {
      const send = await this.sender(subject);
      const sent = events.map((event) =>
        send(this.body(event), derivedId(replayId, event.position)),
      );
      await Promise.all([...sent, this.bus.connection.flush()]);
    } catch (cause) {
      const refusal = (cause as NatsError).api_error?.description;
      if (refusal) throw new Error(`NATS refused a message on ${subject}: ${refusal}.`, { cause });
      throw new Unavailable('NATS did not take the messages of a replay.', { cause });
    }
  }

  /** Where a stream keeps the subject, each message is acknowledged, so that none is lost unseen. */
  private async sender(subject: string): Promise<Send> {
    const { connection } = this.bus;
    const { streams } = await connection.jetstreamManager({ checkAPI: false });
    const isKept = (await streams.names(subject).next()).length > 0;
    const jetstream = connection.jetstream();
    return (body, messageId) => {
      const options = { headers: headers() };
      options.headers.set('Nats-Msg-Id', messageId);
      return (isKept ? jetstream : connection).publish(subject, body, options);
    };
  }

  private body(event: LoggedEvent): string {
    const view = toEventView(event);
    const body = stringifyJson(view);
    if (fitsMessage(this.bus.connection, body)) return body;
    return stringifyJson({ ...view, data: null, tooLarge: true });
  }
}
