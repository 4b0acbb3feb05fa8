import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { PlaybusClient } from '@playbus/client';
import { SERVICE_NAMES, stringifyJson } from '@playbus/contracts';
import { keptSecret, startLocalServers } from '@playbus/local-servers';
import type { Command } from 'commander';
import { runDemo } from '../commands/demo';
import { hostServices } from './host';
import { type AtEnd, logLine, runUntilSignal } from './lifetime';
import { DEFAULT_DATA_FOLDER, recordLocalServer } from './local-server';
import { GATEWAY_PORT, parsePort } from './port';
import { keptSecretKey } from './secret-key';
import { setting } from './setting';

const READY_TIMEOUT_MS = 60_000;

interface UpOptions {
  data: string;
  port: number;
  demo?: boolean;
  rotateSecretKey?: boolean;
  json?: boolean;
}

async function untilReady(url: string): Promise<void> {
  const deadline = Date.now() + READY_TIMEOUT_MS;
  for (;;) {
    const response = await fetch(`${url}/readyz`);
    const answer = await response.text();
    if (response.ok) return;
    if (Date.now() > deadline) throw new Error(`The services did not become ready: ${answer}`);
    await sleep(50);
  }
}

function announce(url: string, data: string, json?: boolean): void {
  const docs = `${url}/api/hub/docs`;
  const keyFile = setting('PLAYBUS_ADMIN_KEY') ? undefined : join(data, 'admin-key');
  const lines = [
    `Playbus is up at ${url}`,
    `  API reference  ${docs}`,
    `  Admin key      in ${keyFile ?? 'PLAYBUS_ADMIN_KEY'}`,
    `  Data           ${data}`,
  ];
  console.log(
    json ? stringifyJson({ status: 'ready', url, docs, keyFile, data }) : lines.join('\n'),
  );
}

async function up(options: UpOptions, atEnd: AtEnd): Promise<void> {
  const folder = resolve(options.data);
  const ownSecretKey = !setting('PLAYBUS_SECRET_KEY');
  if (options.rotateSecretKey && !ownSecretKey) {
    throw new Error(
      '--rotate-secret-key replaces the key in the data folder, but PLAYBUS_SECRET_KEY is set. ' +
        'Set that to a new key, and PLAYBUS_PREVIOUS_SECRET_KEY to the present one.',
    );
  }
  const servers = await startLocalServers({
    folder,
    databaseUrl: setting('PLAYBUS_DATABASE_URL'),
    natsUrl: setting('PLAYBUS_NATS_URL'),
    notify: logLine,
  });
  atEnd(servers.stop);
  const key = setting('PLAYBUS_ADMIN_KEY') ?? keptSecret(join(folder, 'admin-key'));
  const secretKey = ownSecretKey ? keptSecretKey(folder, options.rotateSecretKey) : undefined;
  const environment = {
    ...process.env,
    PLAYBUS_DATABASE_URL: servers.databaseUrl,
    PLAYBUS_NATS_URL: servers.natsUrl,
    PLAYBUS_ADMIN_KEY: key,
    ...secretKey?.settings,
  };
  const url = await hostServices(
    {
      services: SERVICE_NAMES,
      front: 'gateway',
      port: options.port,
      environment,
      admitPublishers: servers.admitPublishers,
    },
    atEnd,
  );
  secretKey?.confirm();
  if (!url) throw new Error('The gateway is not listening.');
  // Before the wait, so that a script which polls /readyz itself can use the CLI straight away.
  atEnd(recordLocalServer(folder, { url, key }));
  await untilReady(url);
  announce(url, folder, options.json);
  if (options.demo) await runDemo({ url, key }, options.json);
  if (options.json) return;
  const client = new PlaybusClient({ url, key, workspace: options.demo ? 'demo' : undefined });
  const link = await client.signIn.link('operator');
  console.log(
    `\nOpen the console. This link works once; "playbus user link" makes another:\n  ${link.url}`,
  );
}

export function registerUp(program: Command): void {
  program
    .command('up')
    .description('run every service, with its own PostgreSQL and NATS unless their URLs are set')
    .option('--data <folder>', 'where the data and the keys are kept', DEFAULT_DATA_FOLDER)
    .option('--port <number>', 'the port of the API; 0 picks a free one', parsePort, GATEWAY_PORT)
    .option('--demo', 'load the examples into the workspace "demo", and run one')
    .option('--rotate-secret-key', 'replace the key in the data folder that encrypts secrets')
    .action((options: UpOptions) => runUntilSignal((atEnd) => up(options, atEnd)));
}
