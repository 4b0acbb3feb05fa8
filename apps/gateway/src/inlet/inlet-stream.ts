import { joinWorkQueue } from '@playbus/bus';
import { inletPrefix } from '@playbus/contracts';
import { type ConsumerMessages, DiscardPolicy, type JsMsg, nanos, type NatsConnection } from 'nats';

const CONSUMER = 'gateway';
/** Of one workspace, over all replicas. It bounds their memory, and is the size of a batch. */
const IN_FLIGHT = 256;
const ACK_WAIT_MS = 10_000;
/** The log finds duplicates. NATS's usual two minutes would swallow a refused message's correction. */
const DUPLICATE_WINDOW_MS = 1000;

/** Takes part in draining a workspace's inlet, and first makes it if NATS does not have it. */
export function joinInlet(
  connection: NatsConnection,
  { workspaceId, capacity }: { workspaceId: string; capacity: number },
  receive: (message: JsMsg) => void,
): Promise<ConsumerMessages> {
  return joinWorkQueue(connection, {
    stream: {
      name: `PLAYBUS_IN_${workspaceId}`,
      subjects: [`${inletPrefix(workspaceId)}>`],
      // By count: NATS sets a limit in bytes aside on the disk, for every workspace, used or not.
      max_msgs: capacity,
      discard: DiscardPolicy.New,
      duplicate_window: nanos(DUPLICATE_WINDOW_MS),
    },
    consumer: { durable_name: CONSUMER, ack_wait: nanos(ACK_WAIT_MS), max_ack_pending: IN_FLIGHT },
    pull: { max_messages: IN_FLIGHT, expires: 30_000, idle_heartbeat: 5000, callback: receive },
  });
}
