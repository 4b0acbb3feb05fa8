import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { launch, type Launched } from '@playbus/local-servers';
import pg from 'pg';
import { builtBin, isolatedEnvironment } from './command';
import { eventually } from './eventually';
import { type Playbus, startPlaybus } from './playbus';
import { startServers } from './servers';

export interface Cluster {
  playbus: Playbus;
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- tests reach into any row
  sql(text: string, ...values: unknown[]): Promise<any[]>;
  addReplica(service: string): Promise<Launched>;
  kill(replica: Launched): Promise<void>;
  /** Leaves only `playbus up`, with nothing in memory. */
  restart(): Promise<void>;
  stop(): Promise<void>;
}

/** `playbus up` on servers that the test can reach, with further replicas on demand. */
export async function startWithReplicas(): Promise<Cluster> {
  const servers = await startServers();
  const env = {
    PLAYBUS_DATABASE_URL: servers.databaseUrl,
    PLAYBUS_NATS_URL: servers.natsUrl,
    PLAYBUS_SECRET_KEY: randomBytes(32).toString('hex'),
    PLAYBUS_ALLOW_HOSTS: '127.0.0.1',
  };
  const playbus = await startPlaybus({ env });
  const database = new pg.Pool({ connectionString: servers.databaseUrl });
  const replicas: Launched[] = [];
  const kill = async (replica: Launched): Promise<void> => {
    if (replica.isRunning()) process.kill(replica.pid, 'SIGKILL');
    await replica.exited;
  };
  return {
    playbus,
    kill,
    sql: async (text, ...values): ReturnType<Cluster['sql']> =>
      (await database.query(text, values)).rows,
    addReplica: async (service): Promise<Launched> => {
      const replica = await launch({
        program: process.execPath,
        args: [await builtBin(), 'serve', service, '--port', '0', '--json'],
        folder: playbus.folder,
        logFile: join(playbus.folder, `${service}-${randomBytes(4).toString('hex')}.log`),
        environment: { ...isolatedEnvironment(playbus.folder), ...env },
      });
      replicas.push(replica);
      await eventually(() => replica.output().includes('{"status":'));
      return replica;
    },
    restart: async (): Promise<void> => {
      await Promise.all(replicas.map(kill));
      await playbus.restart();
    },
    stop: async (): Promise<void> => {
      await Promise.all([...replicas.map(kill), database.end(), playbus.stop()]);
      await servers.stop();
    },
  };
}
