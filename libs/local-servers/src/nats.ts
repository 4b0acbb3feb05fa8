import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  INLETS_PREFIX,
  NATS_ACCOUNT,
  publisherAccount,
  type PublisherLogin,
} from '@playbus/contracts';
import { type Binary, findOrObtain } from './binaries/find';
import { keptSecret, writePrivateFile } from './data-folder';
import { answersCross, probeAccount } from './nats-probe';
import type { Command } from './processes/launch';
import { LOOPBACK, type Notify, type Server, type ServerPlan } from './processes/server';

const USER = 'playbus';
const MAX_RELOADS = 10;
/** It outlasts a stop, so that publishers who keep trying to reconnect are never turned away. */
const PUBLISHERS_FILE = 'nats-publishers.conf';

function configuration(password: string): string {
  return `jetstream { store_dir: "." }
authorization { timeout: 10 }
accounts {
  ${NATS_ACCOUNT}: {
    jetstream: enabled
    users: [{ user: "${USER}", password: "${password}" }]
    exports: [{ service: "${INLETS_PREFIX}>" }]
  }
  ${probeAccount(password)}
  include "${PUBLISHERS_FILE}"
}
`;
}

/** Publishers are given the server's URL, so its port is noted at the first start. */
function keptPort(file: string, notify: Notify): ServerPlan['keptPort'] {
  const noted = existsSync(file) ? readFileSync(file, 'utf8').trim() : undefined;
  if (noted !== undefined && !(/^[1-9]\d*$/.test(noted) && Number(noted) <= 65_535))
    throw new Error(`${file} must hold a port, from 1 to 65535.`);
  return {
    port: noted ? Number(noted) : undefined,
    keep: (port): void => {
      if (!noted) return writePrivateFile(file, `${port}\n`);
      if (port === Number(noted)) return;
      notify(
        `NATS cannot have its port ${noted} (in ${file}), so publishers will not find it there. Until the next start it listens on ${port}.`,
      );
    },
  };
}

async function reload(server: Server): Promise<void> {
  for (let turn = 1; turn <= MAX_RELOADS; turn++) {
    await server.reload('Reloaded server configuration', 'Failed to reload');
    // nats-server 2.9.10 connects a new account's import only at the reload after the one that adds it.
    if (turn > 1 && (server.pid === undefined || (await answersCross(server.url)))) return;
  }
  throw new Error(`NATS does not answer publishers after ${MAX_RELOADS} reloads.`);
}

/** A function that makes its logins the server's only publishers. Calls must not overlap. */
export function admitPublishers(
  dataFolder: string,
  server: Server,
): (logins: PublisherLogin[]) => Promise<void> {
  const file = join(dataFolder, PUBLISHERS_FILE);
  let loaded: string | undefined = readFileSync(file, 'utf8');
  return async (logins) => {
    const accounts = logins.map(publisherAccount).join('');
    if (accounts === loaded) return;
    loaded = undefined;
    writePrivateFile(file, accounts);
    await reload(server);
    loaded = accounts;
  };
}

export function findNats(notify: Notify): Promise<Binary> {
  return findOrObtain(
    {
      title: 'nats-server 2.9 or newer',
      program: 'nats-server',
      setting: 'PLAYBUS_NATS_URL',
      folders: ['usr/sbin', 'usr/bin', 'usr/local/bin', 'opt/homebrew/bin'],
      accepts: (major, minor) => major > 2 || (major === 2 && minor >= 9),
      packages: { apt: 'nats-server', brew: 'nats-server', dnf: 'nats-server' },
    },
    notify,
  );
}

/** nats-server with JetStream. Its `nats` folder can be deleted whenever it is stopped. */
export async function planNats(dataFolder: string, notify: Notify): Promise<ServerPlan> {
  const { program, environment } = await findNats(notify);
  const password = keptSecret(join(dataFolder, 'nats-password'));
  const folder = join(dataFolder, 'nats');
  const configFile = join(dataFolder, 'nats.conf');
  writePrivateFile(configFile, configuration(password));
  const publishersFile = join(dataFolder, PUBLISHERS_FILE);
  if (!existsSync(publishersFile)) writePrivateFile(publishersFile, '');
  return {
    name: 'NATS',
    processFile: join(dataFolder, 'nats.process'),
    readyLine: 'Server is ready',
    keptPort: keptPort(join(dataFolder, 'nats-port'), notify),
    url: (port) => `nats://${USER}:${password}@${LOOPBACK}:${port}`,
    command: (port: number): Command => {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      return {
        program,
        args: ['--config', configFile, '--addr', LOOPBACK, '--port', String(port)],
        folder,
        logFile: join(dataFolder, 'nats.log'),
        environment,
      };
    },
  };
}
