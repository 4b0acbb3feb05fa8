import type { Consumer } from '@playbus/contracts';
import type { Publish } from '@playbus/event-store';
import {
  AckPolicy,
  type ConsumerMessages,
  nanos,
  type NatsConnection,
  RetentionPolicy,
} from 'nats';
import { fitsMessage, toText } from '../connect';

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

/** Joins a consumer's durable queue, which replicas share, making it if NATS has lost it. */
export async function joinQueue(
  connection: NatsConnection,
  consumer: Consumer,
): Promise<ConsumerMessages> {
  const stream = `PLAYBUS_${consumer.toUpperCase()}`;
  const manager = await connection.jetstreamManager();
  await manager.streams.add({
    name: stream,
    subjects: [subjectOf(consumer)],
    retention: RetentionPolicy.Workqueue,
  });
  await manager.consumers.add(stream, {
    durable_name: consumer,
    ack_policy: AckPolicy.Explicit,
    ack_wait: nanos(ACK_WAIT_MS),
  });
  const queue = await connection.jetstream().consumers.get(stream, consumer);
  return queue.consume({
    max_messages: PREFETCH,
    expires: 10_000,
    idle_heartbeat: 2000,
    abort_on_missing_resource: true,
  });
}
