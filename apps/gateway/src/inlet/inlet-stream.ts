import { inletPrefix } from '@playbus/contracts';
import {
  AckPolicy,
  type ConsumerMessages,
  DiscardPolicy,
  type JsMsg,
  nanos,
  type NatsConnection,
  type NatsError,
  RetentionPolicy,
} from 'nats';

const CONSUMER = 'gateway';
/** Of one workspace, over all replicas. It bounds their memory, and is the size of a batch. */
const IN_FLIGHT = 256;
const ACK_WAIT_MS = 10_000;
/** The log finds duplicates. NATS's usual two minutes would swallow a refused message's correction. */
const DUPLICATE_WINDOW_MS = 1000;
const OTHER_SETTINGS = 10058;

/** Takes part in draining a workspace's inlet, and first makes it if NATS does not have it. */
export async function joinInlet(
  connection: NatsConnection,
  { workspaceId, capacity }: { workspaceId: string; capacity: number },
  receive: (message: JsMsg) => void,
): Promise<ConsumerMessages> {
  const name = `PLAYBUS_IN_${workspaceId}`;
  const { streams, consumers } = await connection.jetstreamManager({ checkAPI: false });
  await streams
    .add({
      name,
      subjects: [`${inletPrefix(workspaceId)}>`],
      retention: RetentionPolicy.Workqueue,
      // By count: NATS sets a limit in bytes aside on the disk, for every workspace, used or not.
      max_msgs: capacity,
      discard: DiscardPolicy.New,
      duplicate_window: nanos(DUPLICATE_WINDOW_MS),
    })
    .catch(async (error: NatsError) => {
      if (error.api_error?.err_code !== OTHER_SETTINGS) throw error;
      // A limit below what the stream holds would drop the oldest messages.
      const { state } = await streams.info(name);
      if (state.messages < capacity) await streams.update(name, { max_msgs: capacity });
    });
  await consumers.add(name, {
    durable_name: CONSUMER,
    ack_policy: AckPolicy.Explicit,
    ack_wait: nanos(ACK_WAIT_MS),
    max_ack_pending: IN_FLIGHT,
  });
  const queue = await connection.jetstream().consumers.get(name, CONSUMER);
  return queue.consume({
    max_messages: IN_FLIGHT,
    expires: 30_000,
    idle_heartbeat: 5000,
    abort_on_missing_resource: true,
    callback: receive,
  });
}
