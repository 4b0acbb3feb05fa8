import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { parseJson, SERVICE_NAMES } from '@playbus/contracts';
import { launch, type Launched, runningProcess } from '@playbus/local-servers';
import { Api } from './api';
import { copyBlankPostgres } from './blank-postgres';
import {
  builtBin,
  type CommandOptions,
  type CommandResult,
  type Environment,
  isolatedEnvironment,
  runCommand,
} from './command';
import { eventually } from './eventually';
import { scratchFolder } from './scratch';
import { startServers, type TestServers } from './servers';

interface PlaybusOptions {
  /** Settings. By default steps may call any port of 127.0.0.1, and `up` generates the keys. */
  env?: Environment;
  /** One `playbus serve` process for each service, in place of `playbus up`. */
  separate?: boolean;
  /** The bin to run, if not this run's own build. It implies `fromNothing`. */
  bin?: string;
  /** `up` makes its data folder and runs initdb itself, as at a user's first start. */
  fromNothing?: boolean;
}

const ANNOUNCEMENT = /^\{"status":.*\n/m;

/** A Playbus that runs as users run it, on a folder of its own. */
export class Playbus {
  /** Its home and working folder. */
  readonly folder = scratchFolder();
  readonly dataFolder = join(this.folder, 'data');
  /** Changes with each restart, which `api` follows. */
  url = '';
  adminKey = '';
  /** With the admin key. */
  api = new Api(() => this.url);
  /** By service, or under `up`. */
  readonly processes = new Map<string, Launched>();
  private readonly settings: Environment;

  constructor(
    private readonly bin: string,
    env: Environment,
    /** Only with `separate`. */
    readonly servers?: TestServers,
  ) {
    const external = servers && {
      PLAYBUS_DATABASE_URL: servers.databaseUrl,
      PLAYBUS_NATS_URL: servers.natsUrl,
      PLAYBUS_ADMIN_KEY: randomBytes(32).toString('hex'),
      PLAYBUS_SECRET_KEY: randomBytes(32).toString('hex'),
    };
    this.settings = { PLAYBUS_ALLOW_HOSTS: '127.0.0.1', ...external, ...env };
  }

  /** Runs a command against it. Under `up`, the CLI finds the server by itself. */
  cli(
    args: string[],
    { env, cwd = this.folder, input }: CommandOptions = {},
  ): Promise<CommandResult> {
    const connection = this.servers && { PLAYBUS_URL: this.url, PLAYBUS_API_KEY: this.adminKey };
    return runCommand(process.execPath, [this.bin, ...args], {
      env: { ...isolatedEnvironment(this.folder), ...connection, ...env },
      cwd,
      input,
    });
  }

  /** All that its processes have printed since they last started. */
  logs(): string {
    return [...this.processes.values()].map((child) => child.output()).join('');
  }

  /** The PostgreSQL and NATS that `up` runs. */
  serverPids(): number[] {
    return ['postgres.process', 'nats.process']
      .map((name) => join(this.dataFolder, name))
      .filter((file) => existsSync(file))
      .flatMap((file) => runningProcess(readFileSync(file, 'utf8'), this.dataFolder) ?? []);
  }

  /** SIGKILL for everything: the services, PostgreSQL and NATS. */
  async kill(): Promise<void> {
    const own = this.servers ? [this.servers.postgres, this.servers.nats] : [];
    // Frozen first, so that none of them can react to the death of another.
    this.signal('SIGSTOP');
    for (const pid of [...this.serverPids(), ...own.flatMap((server) => server.pid ?? [])]) {
      process.kill(-pid, 'SIGKILL');
    }
    await Promise.all([this.end('SIGKILL'), ...own.map((server) => server.stop())]);
  }

  /** Starts it again on the same data, after a clean stop of whatever still runs. `env` lasts. */
  async restart({ env, flags = [] }: { env?: Environment; flags?: string[] } = {}): Promise<void> {
    Object.assign(this.settings, env);
    await this.end('SIGTERM');
    if (this.servers) {
      await Promise.all([this.servers.postgres.start(), this.servers.nats.start()]);
      const urls = await Promise.all(SERVICE_NAMES.map((name) => this.run(name, ['serve', name])));
      this.url = urls[SERVICE_NAMES.indexOf('gateway')] ?? '';
      await eventually(async () => (await this.api.get('/readyz')).status === 200);
    } else {
      this.url = await this.run('up', ['up', '--data', this.dataFolder, ...flags]);
    }
    this.adminKey =
      this.settings.PLAYBUS_ADMIN_KEY ||
      readFileSync(join(this.dataFolder, 'admin-key'), 'utf8').trim();
    this.api = this.api.withKey(this.adminKey);
  }

  /** Ends its processes, and keeps its data. */
  async end(signal: NodeJS.Signals): Promise<void> {
    this.signal(signal);
    await Promise.all([...this.processes.values()].map((child) => child.exited));
  }

  /** Stops it cleanly and deletes its data. */
  async stop(): Promise<void> {
    await this.end('SIGTERM');
    await this.servers?.stop();
    await eventually(() => this.serverPids().length === 0);
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }

  private async run(name: string, args: string[]): Promise<string> {
    const child = await launch({
      program: process.execPath,
      args: [this.bin, ...args, '--port', '0', '--json'],
      folder: this.folder,
      logFile: join(this.folder, `${name}.log`),
      environment: { ...isolatedEnvironment(this.folder), ...this.settings },
    });
    this.processes.set(name, child);
    await eventually(() => !child.isRunning() || ANNOUNCEMENT.test(child.output()), 100_000);
    const [line] = ANNOUNCEMENT.exec(child.output()) ?? [];
    if (!line) throw new Error(`playbus ${args.join(' ')} did not start:\n${child.output()}`);
    return (parseJson(line) as { url: string }).url;
  }

  private signal(signal: NodeJS.Signals): void {
    for (const child of this.processes.values()) {
      if (child.isRunning()) process.kill(child.pid, signal);
    }
  }
}

/** Starts the real, built `playbus` on empty data and a free port. */
export async function startPlaybus(options: PlaybusOptions = {}): Promise<Playbus> {
  const bin = options.bin ?? (await builtBin());
  const servers = options.separate ? await startServers() : undefined;
  const playbus = new Playbus(bin, options.env ?? {}, servers);
  const ownsPostgres = !servers && !options.env?.PLAYBUS_DATABASE_URL;
  try {
    if (ownsPostgres && !options.bin && !options.fromNothing)
      await copyBlankPostgres(playbus.dataFolder);
    await playbus.restart();
  } catch (error) {
    await playbus.stop();
    throw error;
  }
  return playbus;
}
