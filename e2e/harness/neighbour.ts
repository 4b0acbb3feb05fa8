import { randomUUID } from 'node:crypto';
import { Bus, connectNats, publisher, Wire } from '@playbus/bus';
import type { Action, Origin, Verb } from '@playbus/contracts';
import { connectDatabase, EventLog, KeyedConnection, Payloads } from '@playbus/event-store';
import type { DataSource } from 'typeorm';
import type { Answer, Api } from './api';
import { succeed } from './assertions';
import { type Playbus, startPlaybus } from './playbus';
import { startServers } from './servers';

export interface Workspace {
  api: Api;
  origin: Origin;
  /** Asks a verb's owner, as an asker does once governance has allowed the action. */
  perform<Args>(
    verb: Verb<Args, unknown>,
    args: Args,
    more?: Partial<Action<Args>>,
  ): Promise<Answer['body']>;
}

/** A Playbus, and the means by which another service would reach it. */
export interface Neighbour {
  playbus: Playbus;
  bus: Bus;
  log: EventLog;
  database: DataSource;
  newWorkspace(): Promise<Workspace>;
  stop(): Promise<void>;
}

export async function startBesidePlaybus(env: Record<string, string> = {}): Promise<Neighbour> {
  const servers = await startServers();
  const { databaseUrl, natsUrl } = servers;
  const playbus = await startPlaybus({
    env: { ...env, PLAYBUS_DATABASE_URL: databaseUrl, PLAYBUS_NATS_URL: natsUrl },
  }).catch(async (error: Error) => {
    await servers.stop();
    throw error;
  });
  const nats = await connectNats(natsUrl, 'test');
  const database = await connectDatabase(databaseUrl, 'log', []);
  const keyed = new KeyedConnection(databaseUrl);
  const bus = new Bus(nats, new Wire(nats, new Payloads(database)));
  return {
    playbus,
    bus,
    database,
    log: new EventLog(keyed, database, [], publisher(nats)),
    async newWorkspace(): Promise<Workspace> {
      const { id } = await succeed(playbus.api.post('/workspaces', { name: `w-${randomUUID()}` }));
      const api = playbus.api.withHeaders({ 'x-workspace-id': id });
      const { user } = await succeed(api.get('/me'));
      const origin: Origin = { workspaceId: id, actor: { kind: 'person', userId: user.id } };
      return {
        api,
        origin,
        perform: (verb, args, more) =>
          bus.ask(verb, { ...origin, key: randomUUID(), args, ...more }),
      };
    },
    async stop(): Promise<void> {
      await Promise.all([playbus.stop(), nats.close(), keyed.close(), database.destroy()]);
      await servers.stop();
    },
  };
}
