import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect } from 'nats';
import pg from 'pg';
import { type LocalServers, startLocalServers } from './local-servers';
import { markOf } from './processes/identity';

// Only its owner can enter this folder, which is the hard case when the tests run as root.
const parent = mkdtempSync(join(tmpdir(), 'playbus-'));
const folder = join(parent, "Zoë's data");
let servers: LocalServers;

async function query(sql: string, connectionString = servers.databaseUrl) {
  const client = new pg.Client({ connectionString });
  await client.connect();
  return (await client.query(sql).finally(() => client.end())).rows;
}

async function streamCount(url = servers.natsUrl) {
  const { host, username, password } = new URL(url);
  const nats = await connect({ servers: host, user: username, pass: password });
  try {
    return (await (await nats.jetstreamManager()).getAccountInfo()).streams;
  } finally {
    await nats.close();
  }
}

async function untilItWorks<T>(attempt: () => Promise<T>): Promise<T> {
  for (;;) {
    try {
      return await attempt();
    } catch {
      await sleep(50);
    }
  }
}

async function bystander() {
  const child = spawn('sleep', ['100']);
  await once(child, 'spawn');
  return child;
}

beforeAll(async () => {
  servers = await startLocalServers({ folder });
  await query('CREATE TABLE kept AS SELECT 7 AS value');
});

afterAll(async () => {
  await servers.stop();
  rmSync(parent, { recursive: true });
});

it('runs a durable UTF8 PostgreSQL and JetStream, on loopback', async () => {
  const [settings] = await query(`
    SELECT current_setting('fsync') AS fsync, current_setting('listen_addresses') AS address,
      current_setting('server_encoding') AS encoding, datcollate AS collation
    FROM pg_database WHERE datname = current_database()`);
  expect(settings).toEqual({ fsync: 'on', address: '127.0.0.1', encoding: 'UTF8', collation: 'C' });
  expect(await streamCount()).toBe(0);
});

it('asks for passwords, which only the owner can read', async () => {
  const wrong = (url: string) => url.replace(/:\w+@/, ':guess@');
  await expect(query('SELECT 1', wrong(servers.databaseUrl))).rejects.toThrow(/password/);
  await expect(streamCount(wrong(servers.natsUrl))).rejects.toThrow(/Authorization/i);
  for (const file of ['postgres-password', 'nats-password', 'nats.conf']) {
    expect(statSync(join(folder, file)).mode & 0o777).toBe(0o600);
  }
  expect(statSync(parent).mode & 0o777).toBe(0o700);
});

it('refuses a folder that is in use, and leaves its servers alone', async () => {
  await expect(startLocalServers({ folder })).rejects.toThrow(`in use by process ${process.pid}`);
  expect(await query('TABLE kept')).toEqual([{ value: 7 }]);
});

it('gives a folder to one of several that start together', async () => {
  const options = { folder: join(parent, 'contested'), databaseUrl: 'given', natsUrl: 'given' };
  const starts = await Promise.allSettled([1, 2, 3].map(() => startLocalServers(options)));
  expect(starts.filter(({ status }) => status === 'fulfilled')).toHaveLength(1);
});

it('starts a killed server again on the same port', async () => {
  const killed = [servers.postgres!.pid!, servers.nats!.pid!];
  for (const pid of killed) process.kill(pid, 'SIGKILL');
  expect(await untilItWorks(() => query('TABLE kept'))).toEqual([{ value: 7 }]);
  expect(await untilItWorks(streamCount)).toBe(0);
  expect(killed).not.toContain(servers.postgres!.pid);
});

it('keeps the port of NATS from start to start, and says when it cannot', async () => {
  const notices: string[] = [];
  const options = {
    folder: join(parent, 'ports'),
    databaseUrl: servers.databaseUrl,
    notify: (notice: string) => void notices.push(notice),
  };
  const portOfStart = async () => {
    const started = await startLocalServers(options);
    await started.stop();
    return Number(new URL(started.natsUrl).port);
  };
  const port = await portOfStart();
  const squatter = createServer().listen(port, '127.0.0.1');
  await once(squatter, 'listening');
  expect(await portOfStart().finally(() => once(squatter.close(), 'close'))).not.toBe(port);
  expect(await portOfStart()).toBe(port);
  expect(notices).toEqual([expect.stringContaining(`cannot have its port ${port}`)]);
});

it('keeps a server stopped until it is started', async () => {
  await servers.postgres!.stop();
  await expect(query('SELECT 1')).rejects.toThrow(/ECONNREFUSED/);
  await servers.postgres!.start();
  expect(await query('TABLE kept')).toEqual([{ value: 7 }]);
});

it('ends a leftover of its own, but not a process that merely has its id', async () => {
  await servers.stop();
  const [leftover, stranger] = [await bystander(), await bystander()];
  const oldMark = readFileSync(join(folder, 'postgres.process'), 'utf8');
  writeFileSync(join(folder, 'nats.process'), markOf(leftover.pid!, folder)!);
  writeFileSync(join(folder, 'postgres.process'), oldMark.replace(/^\d+/, `${stranger.pid}`));
  writeFileSync(join(folder, 'postgres/data/postmaster.pid'), `${stranger.pid}\n`);
  servers = await startLocalServers({ folder });
  expect([leftover.signalCode, stranger.signalCode]).toEqual(['SIGINT', null]);
  stranger.kill();
  expect(await query('TABLE kept')).toEqual([{ value: 7 }]);
});

it('names the command that installs a server which it cannot get', async () => {
  const other = join(parent, 'other');
  const options = { folder: other, natsUrl: 'given' };
  await (await startLocalServers(options)).stop();
  writeFileSync(join(other, 'postgres/data/PG_VERSION'), '99\n');
  const path = jest.replaceProperty(process, 'env', { ...process.env, PATH: '' });
  await expect(startLocalServers(options)).rejects.toThrow(
    /^PostgreSQL 99 is needed .* install postgresql.99", or set PLAYBUS_DATABASE_URL\.$/,
  );
  path.restore();
});
