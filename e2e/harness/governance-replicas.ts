import { createHash } from 'node:crypto';
import { Bus, connectNats, Wire } from '@playbus/bus';
import { authenticate, type Principal } from '@playbus/contracts';
import { connectDatabase, Payloads } from '@playbus/event-store';
import { start } from '@playbus/governance';
import { readSettings } from '@playbus/service';
import { eventually } from './eventually';
import { startServers } from './servers';

const ADMIN_KEY = 'k'.repeat(32);

/** Starts two replicas of governance alone. Each thing started adds the way to stop it to `stops`. */
export async function startReplicas(
  stops: (() => Promise<unknown>)[],
): Promise<{ bus: Bus; operator: Principal }> {
  const servers = await startServers();
  stops.push(servers.stop);
  const settings = readSettings({
    PLAYBUS_DATABASE_URL: servers.databaseUrl,
    PLAYBUS_NATS_URL: servers.natsUrl,
    PLAYBUS_ADMIN_KEY: ADMIN_KEY,
    PLAYBUS_SECRET_KEY: '0'.repeat(64),
    PLAYBUS_LOG_LEVEL: 'error',
  });
  const replicas = await Promise.all([start(settings, {}), start(settings, {})]);
  const nats = await connectNats(servers.natsUrl, 'test');
  const database = await connectDatabase(servers.databaseUrl, 'log', []);
  stops.push(
    ...replicas.map(({ stop }) => stop),
    () => nats.close(),
    () => database.destroy(),
  );
  const bus = new Bus(nats, new Wire(nats, new Payloads(database)));
  const keyHash = createHash('sha256').update(ADMIN_KEY).digest('hex');
  return { bus, operator: await eventually(() => bus.expect(authenticate, { keyHash })) };
}
