import { randomBytes, randomInt } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { findNats } from '@playbus/local-servers';
import { Supervised } from './supervised';

export interface NatsCluster {
  /** As PLAYBUS_NATS_URL takes it. */
  url: string;
  nodes: Map<string, Supervised>;
  /** Holds all that the nodes store. */
  dataFolder: string;
}

/** Below the ports that the system hands out, so that none is taken while its node is down. */
async function freePorts(count: number): Promise<number[]> {
  const ports = new Set<number>();
  while (ports.size < count) {
    const port = randomInt(20_000, 32_000);
    const probe = createServer().listen(port, '127.0.0.1');
    await once(probe, 'listening').then(
      () => ports.add(port),
      () => undefined,
    );
    await new Promise((resolve) => probe.close(resolve));
  }
  return [...ports];
}

/** Three nats-servers with JetStream on loopback, not yet started. */
export async function planCluster(folder: string): Promise<NatsCluster> {
  const { program, environment } = await findNats(console.error);
  const ports = await freePorts(6);
  const [clients, routes] = [ports.slice(0, 3), ports.slice(3)];
  const password = `p${randomBytes(16).toString('hex')}`;
  const urls = (some: number[]): string[] =>
    some.map((port) => `nats://playbus:${password}@127.0.0.1:${port}`);
  const login = `authorization { user: playbus, password: ${password}, timeout: 10 }`;
  const dataFolder = join(folder, 'nats');
  const nodes = clients.map((port, index): [string, Supervised] => {
    const name = `nats-${index + 1}`;
    const file = join(folder, `${name}.conf`);
    writeFileSync(
      file,
      `server_name: ${name}
      listen: 127.0.0.1:${port}
      ${login}
      jetstream { store_dir: ${JSON.stringify(join(dataFolder, name))} }
      cluster {
        name: playbus
        listen: 127.0.0.1:${routes[index]}
        ${login}
        routes: ${JSON.stringify(urls(routes))}
      }`,
    );
    const logFile = join(folder, `${name}.log`);
    const command = { program, args: ['--config', file], folder, logFile, environment };
    return [name, new Supervised(command, /Server is ready/)];
  });
  return { url: urls(clients).join(), nodes: new Map(nodes), dataFolder };
}
