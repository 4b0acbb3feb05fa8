import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Unavailable } from '@playbus/contracts';
import { openVault } from '@playbus/vault';
import { startMockServer, startPlaybus, startServers } from './harness';
import { ended, ok, runIn } from './harness/flows';
import { fetched } from './secrets-setup';

const newKey = () => randomBytes(32).toString('hex');
const undo: (() => Promise<unknown>)[] = [];
afterEach(async () => {
  for (const step of undo.splice(0).reverse()) await step();
});

/** A Playbus with a secret, and a run that will send it once `finish` lets it go on. */
async function withWaitingRun(options) {
  const mock = await startMockServer();
  undo.push(mock.stop);
  const playbus = await startPlaybus(options);
  undo.push(() => playbus.stop());
  const { api } = playbus;
  await ok(api.post('/secrets', { name: 'key', value: 'marzipan', hosts: [mock.host] }));
  const steps = [
    { wait: { event: 'gate.opened', timeout: '1h' } },
    { tool: 'fetch', url: `${mock.url}/{{ secrets.key }}` },
  ];
  const { results } = await ok(
    api.post('/apply', { source: JSON.stringify({ name: 'Later', steps }) }),
  );
  const { run } = await ok(api.post(`/playbooks/${results[0].id}/run`));
  await runIn(api, run.id, 'waiting');
  const finish = async () => {
    await ok(api.post('/events', { type: 'gate.opened' }));
    expect((await ended(api, run.id)).status).toBe('completed');
    await ok(api.post('/secrets', { name: 'key', value: 'nougat', hosts: [mock.host] }));
    await fetched(api, { url: `${mock.url}/{{ secrets.key }}` });
    expect(mock.requests.map(({ path }) => path)).toEqual(['/marzipan', '/nougat']);
  };
  return { playbus, finish };
}

it('refuses a replica with another key, and rotates separate services while a run waits', async () => {
  const [before, after] = [newKey(), newKey()];
  const { playbus, finish } = await withWaitingRun({
    separate: true,
    env: { PLAYBUS_SECRET_KEY: before },
  });
  const refused = { code: 1, stderr: expect.stringContaining('PLAYBUS_SECRET_KEY is not the key') };
  const replica = (PLAYBUS_SECRET_KEY) =>
    playbus.cli(['serve', 'execution'], {
      env: {
        PLAYBUS_DATABASE_URL: playbus.servers.databaseUrl,
        PLAYBUS_NATS_URL: playbus.servers.natsUrl,
        PLAYBUS_SECRET_KEY,
      },
    });
  expect(await replica(after)).toMatchObject(refused);

  await playbus.restart({
    env: { PLAYBUS_SECRET_KEY: after, PLAYBUS_PREVIOUS_SECRET_KEY: before },
  });
  expect(await replica(before)).toMatchObject(refused);
  await playbus.restart({ env: { PLAYBUS_PREVIOUS_SECRET_KEY: '' } });
  await finish();
});

it('rotates the key that `up` keeps, wherever an earlier rotation was cut off', async () => {
  const { playbus, finish } = await withWaitingRun({});
  const file = join(playbus.dataFolder, 'secret-key');
  const kept = () => readFileSync(file, 'utf8');
  const first = kept();
  await playbus.restart({ flags: ['--rotate-secret-key'] });
  const second = kept();
  expect(second).not.toBe(first);

  // Cut off after the database had moved.
  await playbus.kill();
  renameSync(file, `${file}.next`);
  writeFileSync(file, first);
  await playbus.restart();
  expect(kept()).toBe(second);

  // Cut off before it had.
  const third = newKey();
  writeFileSync(`${file}.next`, third);
  await playbus.restart();
  expect([kept(), existsSync(`${file}.next`)]).toEqual([third, false]);
  await playbus.restart();
  await finish();
});

it('rotates once when replicas start together, and keeps those that still run working', async () => {
  const { databaseUrl, stop } = await startServers();
  undo.push(stop);
  const [before, after] = [randomBytes(32), randomBytes(32)];
  const old = await openVault({ databaseUrl, secretKey: before });
  await expect(
    openVault({ databaseUrl, secretKey: after, previousSecretKey: randomBytes(32) }),
  ).rejects.toThrow('Neither');
  const [one, two] = await Promise.all(
    [1, 2].map(() => openVault({ databaseUrl, secretKey: after, previousSecretKey: before })),
  );
  expect(one.open('w', 'p', old.seal('w', 'p', 'a'))).toBe('a');
  expect(one.open('w', 'p', two.seal('w', 'p', 'b'))).toBe('b');
  expect(two.open('w', 'p', one.seal('w', 'p', 'c'))).toBe('c');
  expect(() => old.open('w', 'p', one.seal('w', 'p', 'd'))).toThrow(Unavailable);
});
