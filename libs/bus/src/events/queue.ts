import type { Consumer } from '@playbus/contracts';
import type { Publish } from '@playbus/event-store';
import { type ConsumerMessages, nanos, type NatsConnection } from 'nats';
import { fitsMessage, toText } from '../connect';
import { joinWorkQueue } from '../work-queue';

export const ACK_WAIT_MS = 10_000;
const PREFETCH = 32;
const ID_LENGTH = 36;

function subjectOf(consumer: Consumer): string {
  return `playbus.log.${consumer}`;
}

/** A message is an outbox entry's id and then, if they fit, its events. */
export function publisher(connection: NatsConnection): Publish {
  return (consumer, entryId, events = '') => {
    if (connection.isClosed() || connection.isDraining()) return;
    // JetStream stores a plain publish too. Its acknowledgement would tell us nothing that counts.
    connection.publish(
      subjectOf(consumer),
      entryId + (fitsMessage(connection, events) ? events : ''),
    );
  };
}

export function readMessage(data: Uint8Array): { entryId: string; events: string } {
  const text = toText(data);
  return { entryId: text.slice(0, ID_LENGTH), events: text.slice(ID_LENGTH) };
}

export function joinQueue(
  connection: NatsConnection,
  consumer: Consumer,
): Promise<ConsumerMessages> {
  return joinWorkQueue(connection, {
    stream: { name: `PLAYBUS_${consumer.toUpperCase()}`, subjects: [subjectOf(consumer)] },
    consumer: { durable_name: consumer, ack_wait: nanos(ACK_WAIT_MS) },
    pull: { max_messages: PREFETCH, expires: 10_000, idle_heartbeat: 2000 },
  });
}
