import { chmodSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Finding } from '@playbus/contracts';
import { openVault } from '@playbus/vault';
import { migrate } from '@playbus/event-store';
import { runCommand, scratchFolder, startMockServer, startServers } from './harness';
import { builtBin, type Environment, isolatedEnvironment } from './harness/command';

const home = scratchFolder();

async function doctor(env: Environment = {}, ...flags: string[]) {
  const args = [await builtBin(), 'doctor', '--json', ...flags];
  const options = { cwd: home, env: { ...isolatedEnvironment(home), ...env } };
  const { code, stdout } = await runCommand(process.execPath, args, options);
  const findings: Finding[] = JSON.parse(stdout).findings;
  return { code, stdout, ...Object.fromEntries(findings.map((one) => [one.check, one])) };
}

const says = (status: string, words: string) => ({
  status,
  message: expect.stringContaining(words),
});

afterAll(() => rmSync(home, { recursive: true }));

it('checks the settings before the first start', async () => {
  expect(await doctor({ PLAYBUS_SMPT_URL: 'smtp://mail.example' })).toMatchObject({
    code: 0,
    settings: says('warning', 'PLAYBUS_SMPT_URL'),
    gateway: says('warning', 'No Playbus is running'),
    disk: { message: expect.stringContaining('GiB are free') },
  });
  expect(await doctor({ PLAYBUS_METRICS_TOKEN: 'short' })).toMatchObject({
    code: 1,
    settings: says('fault', 'PLAYBUS_METRICS_TOKEN must be'),
  });
});

it("finds a data folder's lost or exposed key", async () => {
  const folder = join(home, 'kept');
  mkdirSync(join(folder, 'postgres', 'data'), { recursive: true });
  expect(await doctor({}, '--data', folder)).toMatchObject({
    code: 1,
    'data-folder': says('fault', 'no sound secret-key'),
  });
  writeFileSync(join(folder, 'secret-key'), 'ab'.repeat(32));
  chmodSync(join(folder, 'secret-key'), 0o644);
  expect(await doctor({}, '--data', folder)).toMatchObject({
    code: 0,
    'data-folder': { status: 'warning', remedy: expect.stringContaining('chmod 600') },
  });
});

it('examines the servers that the settings name, with no service running', async () => {
  const [servers, model] = await Promise.all([startServers(), startMockServer()]);
  const { databaseUrl, natsUrl } = servers;
  const env = {
    PLAYBUS_DATABASE_URL: databaseUrl,
    PLAYBUS_NATS_URL: natsUrl,
    PLAYBUS_SECRET_KEY: 'cd'.repeat(32),
    PLAYBUS_MAIL_FROM: 'bus@depot.example',
    PLAYBUS_MODEL: 'openai:small',
    PLAYBUS_MODEL_URL: model.url,
  };
  try {
    await migrate(databaseUrl, 'gateway', []);
    await openVault({ databaseUrl, secretKey: Buffer.alloc(32, 1) });
    expect(await doctor(env)).toMatchObject({
      code: 1,
      postgres: { status: 'ok' },
      'nats.jetstream': { status: 'ok' },
      'secret-key': says('fault', 'PLAYBUS_SECRET_KEY is not the key'),
      services: says('fault', 'No answer from gateway'),
      mail: says('fault', 'PLAYBUS_SMTP_URL is missing'),
      model: { status: 'ok' },
    });
  } finally {
    await Promise.all([servers.stop(), model.stop()]);
  }
  const down = await doctor({ ...env, PLAYBUS_URL: model.url, PLAYBUS_API_KEY: 'any' });
  expect(down).toMatchObject({
    code: 1,
    gateway: says('fault', 'No Playbus answers'),
    postgres: says('fault', 'ECONNREFUSED'),
    nats: says('fault', 'CONNECTION_REFUSED'),
    model: says('fault', 'cannot be reached'),
  });
  for (const url of [databaseUrl, natsUrl])
    expect(down.stdout).not.toContain(new URL(url).password);
});
