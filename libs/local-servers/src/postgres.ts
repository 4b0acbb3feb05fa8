import { execFileSync, spawnSync } from 'node:child_process';
import {
  chownSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { type Binary, findOrObtain } from './binaries/find';
import { keptSecret, writePrivateFile } from './data-folder';
import { type Account, type Command, launch, reasonIn } from './processes/launch';
import { LOOPBACK, type Notify, type ServerPlan } from './processes/server';

const USER = 'playbus';
const OLDEST_VERSION = 14;

/** Given on each start, so that they are the same whichever release made the folder. */
const SETTINGS = {
  listen_addresses: LOOPBACK,
  unix_socket_directories: '',
  max_connections: 150,
  shared_buffers: '128MB',
  fsync: 'on',
  synchronous_commit: 'on',
  // Rare checkpoints mean few full-page writes; their price is a longer replay after a crash.
  checkpoint_timeout: '15min',
  max_wal_size: '2GB',
  wal_buffers: '8MB',
  // The outbox's rows are all deleted soon after they are written, so it needs frequent vacuums. At
  // 10 s, analysing the growing log would take a tenth of a core.
  autovacuum_naptime: '30s',
  random_page_cost: 1.1,
  // Compiling costs more than our queries do, and an unpacked PostgreSQL comes without LLVM.
  jit: 'off',
  // Kept in the data folder, where a killed server leaves nothing behind in /dev/shm.
  dynamic_shared_memory_type: 'mmap',
  // The detail of an error quotes users' data.
  log_error_verbosity: 'terse',
};

export const PROGRAM_FOLDERS = [
  'usr/lib/postgresql/*/bin',
  'usr/pgsql-*/bin',
  'usr/libexec/postgresql*',
  'usr/bin',
  'opt/homebrew/opt/postgresql*/bin',
  'usr/local/opt/postgresql*/bin',
  'Applications/Postgres.app/Contents/Versions/*/bin',
];

export function postgresUrl(password: string, port: number): string {
  return `postgres://${USER}:${password}@${LOOPBACK}:${port}/postgres`;
}

/** PostgreSQL refuses to run as root. */
function accountFor(folder: string): Account | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const { uid, gid } = statSync(folder);
  if (uid !== 0) return { uid, gid };
  const user = spawnSync('id', ['postgres']).status === 0 ? 'postgres' : 'nobody';
  const id = (flag: string): number => Number(execFileSync('id', [flag, user]).toString());
  const account = { uid: id('-u'), gid: id('-g') };
  // Files are there already when root has restored the folder from a copy.
  execFileSync('chown', ['-R', '-h', `${account.uid}:${account.gid}`, folder]);
  return account;
}

function findPostgres(folder: string, notify: Notify, account?: Account): Promise<Binary> {
  const versionFile = join(folder, 'data', 'PG_VERSION');
  // A cluster can be opened only by the major version that made it.
  const version = existsSync(versionFile) ? Number(readFileSync(versionFile, 'utf8')) : undefined;
  return findOrObtain(
    {
      title: `PostgreSQL ${version ?? `${OLDEST_VERSION} or newer`}`,
      program: 'postgres',
      setting: 'PLAYBUS_DATABASE_URL',
      folders: PROGRAM_FOLDERS,
      accepts: (major) => (version ? major === version : major >= OLDEST_VERSION),
      packages: {
        apt: version ? `postgresql-${version}` : 'postgresql',
        brew: `postgresql@${version ?? 17}`,
        dnf: 'postgresql-server',
      },
      account,
    },
    notify,
  );
}

/** Builds the cluster under another name, so that an interrupted first start leaves no half of one. */
async function createCluster(postgres: Command, inside: string, password: string): Promise<void> {
  const { folder, account, logFile } = postgres;
  for (const entry of readdirSync(folder).filter((name) => name.startsWith('draft-'))) {
    rmSync(join(folder, entry), { recursive: true, force: true, maxRetries: 5 });
  }
  const draft = `draft-${process.pid}`;
  const passwordFile = join(folder, `${draft}.password`);
  writePrivateFile(passwordFile, password);
  if (account) chownSync(passwordFile, account.uid, account.gid);
  const initdb = await launch({
    ...postgres,
    program: join(dirname(postgres.program), 'initdb'),
    args: [
      `--pgdata=${inside}/${draft}`,
      `--pwfile=${inside}/${draft}.password`,
      `--username=${USER}`,
      '--auth=scram-sha-256',
      '--encoding=UTF8',
      '--locale=C',
    ],
  });
  const code = await initdb.exited;
  rmSync(passwordFile);
  if (code !== 0) {
    throw new Error(
      `PostgreSQL could not be set up: ${reasonIn(initdb.output())} (see ${logFile})`,
    );
  }
  renameSync(join(folder, draft), join(folder, 'data'));
}

/** PostgreSQL, with its cluster made on first use. */
export async function planPostgres(dataFolder: string, notify: Notify): Promise<ServerPlan> {
  const folder = join(dataFolder, 'postgres');
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const account = accountFor(folder);
  const { program, environment } = await findPostgres(folder, notify, account);
  const password = keptSecret(join(dataFolder, 'postgres-password'));
  // The other account may be barred from the folders above its own, as it is from root's home.
  // Through the inherited descriptor it needs no right to them, and gains none.
  const inside = account && process.platform === 'linux' ? '/proc/self/fd/3' : folder;
  const postgres: Command = {
    program,
    args: [],
    folder,
    logFile: join(dataFolder, 'postgres.log'),
    // GMT is the one zone that PostgreSQL knows without tzdata.
    environment: { ...environment, TZ: 'GMT' },
    account,
  };
  if (!existsSync(join(folder, 'data'))) await createCluster(postgres, inside, password);
  const settings = Object.entries(SETTINGS).map(([name, value]) => `--${name}=${value}`);
  return {
    name: 'PostgreSQL',
    processFile: join(dataFolder, 'postgres.process'),
    readyLine: 'ready to accept connections',
    url: (port) => postgresUrl(password, port),
    command: (port) => ({
      ...postgres,
      args: ['-D', `${inside}/data`, '-p', String(port), ...settings],
    }),
    // PostgreSQL would take a zombie, or a later process with the same id, for a running server.
    clearUpAfter: (pid: number): void => {
      const lock = join(folder, 'data', 'postmaster.pid');
      if (!existsSync(lock)) return;
      const holder = Number.parseInt(readFileSync(lock, 'utf8'), 10);
      if (holder === pid || Number.isNaN(holder)) rmSync(lock);
    },
  };
}
