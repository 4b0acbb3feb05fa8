import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { findOrObtain } from './binaries/find';
import { keptSecret, writePrivateFile } from './data-folder';
import type { Command } from './processes/launch';
import { LOOPBACK, type Notify, type ServerPlan } from './processes/server';

const USER = 'playbus';

/** nats-server with JetStream. Its `nats` folder can be deleted whenever it is stopped. */
export async function planNats(dataFolder: string, notify: Notify): Promise<ServerPlan> {
  const { program, environment } = await findOrObtain(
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
  const password = keptSecret(join(dataFolder, 'nats-password'));
  const folder = join(dataFolder, 'nats');
  const configFile = join(dataFolder, 'nats.conf');
  writePrivateFile(
    configFile,
    `jetstream { store_dir: "." }\nauthorization { user: "${USER}", password: "${password}", timeout: 10 }\n`,
  );
  return {
    name: 'NATS',
    processFile: join(dataFolder, 'nats.process'),
    readyLine: 'Server is ready',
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
