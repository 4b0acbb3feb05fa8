import { resolve } from 'node:path';
import type { PublisherLogin } from '@playbus/contracts';
import { claimFolder } from './data-folder';
import { admitPublishers, planNats } from './nats';
import { planPostgres } from './postgres';
import { type Notify, Server, type ServerPlan } from './processes/server';

interface LocalServersOptions {
  folder: string;
  /** An existing server to use, in place of one of our own. */
  databaseUrl?: string;
  natsUrl?: string;
  notify?: Notify;
}

export interface LocalServers {
  databaseUrl: string;
  natsUrl: string;
  /** Absent when a URL was given. */
  postgres?: Server;
  nats?: Server;
  /** Makes these the only publishers of our own NATS. */
  admitPublishers?: (logins: PublisherLogin[]) => Promise<void>;
  /** Stops the servers and gives up the folder. */
  stop(): Promise<void>;
}

/** Claims a data folder and runs PostgreSQL and NATS in it. A failure leaves nothing running. */
export async function startLocalServers(options: LocalServersOptions): Promise<LocalServers> {
  const { notify = (): void => undefined } = options;
  const folder = resolve(options.folder);
  const release = await claimFolder(folder);
  const own: { postgres?: Server; nats?: Server } = {};
  const start = async (name: keyof typeof own, plan: Promise<ServerPlan>): Promise<string> => {
    const server = new Server(await plan, notify);
    own[name] = server;
    await server.start();
    return server.url;
  };
  const stop = async (): Promise<void> => {
    await Promise.all(Object.values(own).map((server) => server.stop()));
    release();
  };
  const database = options.databaseUrl ?? start('postgres', planPostgres(folder, notify));
  const nats = options.natsUrl ?? start('nats', planNats(folder, notify));
  await Promise.allSettled([database, nats]);
  try {
    const urls = { databaseUrl: await database, natsUrl: await nats };
    const admit = own.nats && admitPublishers(folder, own.nats);
    return { ...urls, ...own, admitPublishers: admit, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** The same for PostgreSQL alone. */
export async function startLocalDatabase(
  folder: string,
  notify: Notify,
): Promise<{ url: string; stop?: () => Promise<void> }> {
  const { databaseUrl, stop } = await startLocalServers({ folder, notify, natsUrl: '' });
  return { url: databaseUrl, stop };
}
