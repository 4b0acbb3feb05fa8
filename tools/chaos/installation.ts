import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { SERVICE_NAMES } from '@playbus/contracts';
import { type LocalServers, type Server, startLocalServers } from '@playbus/local-servers';
import pg from 'pg';
import { Api } from '../../e2e/harness/api';
import {
  type CommandResult,
  type Environment,
  isolatedEnvironment,
  runCommand,
} from '../../e2e/harness/command';
import { eventually } from '../../e2e/harness/eventually';
import { type NatsCluster, planCluster } from './nats-cluster';
import { Supervised } from './supervised';

const START_MS = 240_000;

/** Two replicas of each service, PostgreSQL and three NATS nodes, each a process of its own. */
export class Installation {
  /** By names such as `gateway-2` and `nats-3`. */
  readonly processes: Map<string, Supervised>;
  /** Takes the gateways in turn, as a load balancer would. */
  readonly api: Api;
  private readonly database: pg.Pool;
  private readonly adminKey = randomBytes(32).toString('hex');
  private turn = 0;

  private constructor(
    private readonly bin: string,
    private readonly folder: string,
    readonly nats: NatsCluster,
    private readonly servers: LocalServers,
    settings: Environment,
  ) {
    const environment = {
      ...isolatedEnvironment(folder),
      ...settings,
      PLAYBUS_DATABASE_URL: servers.databaseUrl,
      PLAYBUS_NATS_URL: nats.url,
      PLAYBUS_ADMIN_KEY: this.adminKey,
      PLAYBUS_SECRET_KEY: randomBytes(32).toString('hex'),
    };
    this.processes = new Map(nats.nodes);
    for (const service of SERVICE_NAMES) {
      const args = [bin, 'serve', service, '--port', '0', '--json'];
      for (const name of [`${service}-1`, `${service}-2`]) {
        const logFile = join(folder, `${name}.log`);
        const command = { program: process.execPath, args, folder, logFile, environment };
        this.processes.set(name, new Supervised(command, /^\{"status":.*"url":"(.*?)"/m));
      }
    }
    this.api = new Api(() => this.gateway()).withKey(this.adminKey);
    this.database = new pg.Pool({ connectionString: servers.databaseUrl, max: 1 });
    this.database.on('error', () => undefined);
  }

  /** Starts only PostgreSQL. The data and each process's log go in `folder`. */
  static async prepare(bin: string, folder: string, settings: Environment): Promise<Installation> {
    const nats = await planCluster(folder);
    const servers = await startLocalServers({ folder, natsUrl: nats.url });
    return new Installation(bin, folder, nats, servers, settings);
  }

  get postgres(): Server {
    return this.servers.postgres as Server;
  }

  process(name: string): Supervised {
    return this.processes.get(name) as Supervised;
  }

  async start(): Promise<void> {
    for (const each of this.processes.values()) each.start();
    await eventually(() => {
      const late = [...this.processes].find(([, { ready }]) => !ready);
      if (late) throw new Error(`${late[0]} did not start. Its log is in ${this.folder}.`);
    }, START_MS);
    await eventually(async () => (await this.api.get('/readyz')).status === 200, START_MS);
  }

  async sql<Row>(text: string, ...values: unknown[]): Promise<Row[]> {
    return (await this.database.query(text, values)).rows as Row[];
  }

  cli(...args: string[]): Promise<CommandResult> {
    const connection = { PLAYBUS_URL: this.gateway(), PLAYBUS_API_KEY: this.adminKey };
    return runCommand(process.execPath, [this.bin, ...args], {
      env: { ...isolatedEnvironment(this.folder), ...connection },
    });
  }

  async stop(): Promise<void> {
    await Promise.all([...this.processes.values()].map((each) => each.end()));
    await this.database.end();
    await this.servers.stop();
  }

  /** Never one that has ended, since its port may be another program's by now. */
  private gateway(): string {
    const running = ['gateway-1', 'gateway-2']
      .map((name) => this.process(name))
      .filter(({ ready }) => ready);
    const next = running[this.turn++ % running.length];
    if (!next) throw new Error('No gateway is running.');
    return next.announced;
  }
}
