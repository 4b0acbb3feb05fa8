import { setTimeout as sleep } from 'node:timers/promises';
import {
  AckPolicy,
  type ConsumeOptions,
  type ConsumerConfig,
  ConsumerEvents,
  type ConsumerMessages,
  type NatsConnection,
  type NatsError,
  RetentionPolicy,
  type StreamAPI,
  type StreamConfig,
} from 'nats';

type Stream = Partial<StreamConfig> & { name: string };

interface WorkQueue {
  stream: Stream;
  consumer: Partial<ConsumerConfig> & { durable_name: string };
  pull: ConsumeOptions;
}

const NO_LEADER = 10008;
const OTHER_SETTINGS = 10058;
/** In a cluster. With three, one node can be lost. */
const COPIES = 3;
const ADD_COPIES_MS = 10_000;
/** A cluster drops what it is asked while it elects a leader, so it is better to ask again soon. */
const CLUSTER_PATIENCE_MS = 2000;

export function isClustered({ info }: NatsConnection): boolean {
  return Boolean(info?.cluster && info.jetstream);
}

/** Makes the stream with as many copies as there are nodes for, and says how many it has. */
async function keepStream(streams: StreamAPI, stream: Stream, copies: number): Promise<number> {
  try {
    await streams.add({ ...stream, retention: RetentionPolicy.Workqueue, num_replicas: copies });
    return copies;
  } catch (error) {
    const code = (error as NatsError).api_error?.err_code;
    if (code !== OTHER_SETTINGS) {
      if (code === undefined || code === NO_LEADER || copies === 1) throw error;
      return keepStream(streams, stream, copies - 1);
    }
  }
  const { name, max_msgs } = stream;
  const { config, state } = await streams.info(name);
  // A limit below what the stream holds would drop the oldest messages.
  if (max_msgs && max_msgs !== config.max_msgs && state.messages < max_msgs)
    await streams.update(name, { max_msgs });
  return config.num_replicas;
}

/** For a stream that was made while a node was away, or by an earlier release. */
async function addCopies(streams: StreamAPI, name: string, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    try {
      return void (await streams.update(name, { num_replicas: COPIES }));
    } catch {
      await sleep(ADD_COPIES_MS, undefined, { signal, ref: false }).catch(() => undefined);
    }
  }
}

/** The client's own recovery can wait for as long as a pull lasts, and makes nothing that is lost. */
async function endWhenSilent(messages: ConsumerMessages): Promise<void> {
  for await (const { type } of await messages.status())
    if (type === ConsumerEvents.HeartbeatsMissed) messages.stop();
}

/**
 * Takes part in draining a queue that replicas share, and first makes it if NATS does not have it.
 * The messages end when NATS falls silent, and the caller then joins again.
 */
export async function joinWorkQueue(
  connection: NatsConnection,
  { stream, consumer, pull }: WorkQueue,
): Promise<ConsumerMessages> {
  const clustered = isClustered(connection);
  const options = clustered ? { timeout: CLUSTER_PATIENCE_MS } : {};
  const { streams, consumers } = await connection.jetstreamManager({ ...options, checkAPI: false });
  const copies = await keepStream(streams, stream, clustered ? COPIES : 1);
  await consumers.add(stream.name, { ...consumer, ack_policy: AckPolicy.Explicit });
  const queue = await connection
    .jetstream(options)
    .consumers.get(stream.name, consumer.durable_name);
  const messages = await queue.consume({
    ...pull,
    ...(clustered && { idle_heartbeat: CLUSTER_PATIENCE_MS }),
    abort_on_missing_resource: true,
  });
  void endWhenSilent(messages);
  if (clustered && copies < COPIES) {
    const left = new AbortController();
    const leave = (): void => left.abort();
    messages.closed().then(leave, leave);
    void addCopies(streams, stream.name, left.signal);
  }
  return messages;
}
