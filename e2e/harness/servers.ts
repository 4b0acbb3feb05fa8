import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { type Server, startLocalServers } from '@playbus/local-servers';
import { copyBlankPostgres } from './blank-postgres';
import { scratchFolder } from './scratch';

export interface TestServers {
  databaseUrl: string;
  natsUrl: string;
  /** Holds their data and their logs. */
  folder: string;
  /** Each has `stop()`, `start()` (on the same port) and `pid`. */
  postgres: Server;
  nats: Server;
  /** Stops NATS, deletes all that it has stored, and starts it again. */
  wipeNats(): Promise<void>;
  /** Stops both and deletes their data. */
  stop(): Promise<void>;
}

/** A real PostgreSQL and a real NATS, empty, for one test file alone. */
export async function startServers(): Promise<TestServers> {
  const folder = scratchFolder();
  await copyBlankPostgres(folder);
  const { databaseUrl, natsUrl, postgres, nats, stop } = await startLocalServers({ folder });
  if (!postgres || !nats) throw new Error('Without URLs, both servers are our own');
  return {
    databaseUrl,
    natsUrl,
    folder,
    postgres,
    nats,
    wipeNats: async (): Promise<void> => {
      await nats.stop();
      rmSync(join(folder, 'nats'), { recursive: true });
      await nats.start();
    },
    stop: async (): Promise<void> => {
      await stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
