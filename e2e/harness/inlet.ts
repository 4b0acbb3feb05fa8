import type { EventView, IssuedPublisher } from '@playbus/contracts';
import { connect, headers, type MsgHdrs, type NatsConnection } from 'nats';
import type { Api } from './api';
import { eventually } from './eventually';
import { ok } from './flows';

/** A plain client, with nothing but what the answer gave. */
export function connectAs({ url, user, password }: IssuedPublisher): Promise<NatsConnection> {
  return connect({ servers: url, user, pass: password, reconnect: false });
}

export function natsHeaders(given: Record<string, unknown>): MsgHdrs {
  const made = headers();
  for (const [name, value] of Object.entries(given)) made.set(name, String(value));
  return made;
}

/** The events of a type or pattern, oldest first, once there are exactly `count`. */
export function logged(api: Api, type: string, count: number): Promise<EventView[]> {
  return eventually(async () => {
    const { events, total } = await ok(api.get(`/events?type=${type}&limit=500`));
    if (total !== count) throw new Error(`The log has ${total} of ${type}, not ${count}.`);
    return events.toReversed();
  });
}
