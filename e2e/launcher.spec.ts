import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, type Playbus, scratchFolder, startPlaybus } from './harness';

let first: Playbus;
let second: Playbus;

beforeAll(async () => {
  first = await startPlaybus({ fromNothing: true });
  second = await startPlaybus();
});
afterAll(() => Promise.all([first?.stop(), second?.stop()]));

const publish = (playbus: Playbus, id: string) =>
  playbus.api.post('/events', { id, type: 'kiln.fired', data: {} });
const eventIds = async (playbus: Playbus) =>
  (await playbus.api.get('/events?type=kiln.fired')).body.events.map(({ id }) => id).sort();

it('runs two side by side, each with its own data and key', async () => {
  expect((await publish(first, 'a')).status).toBe(202);
  expect([await eventIds(first), await eventIds(second)]).toEqual([['a'], []]);
  expect((await second.api.withKey(first.adminKey).get('/events')).status).toBe(401);
});

it('keeps its keys private, and out of its output', () => {
  for (const name of ['admin-key', 'secret-key', 'server.json']) {
    expect(statSync(join(first.dataFolder, name)).mode & 0o777).toBe(0o600);
  }
  for (const name of ['admin-key', 'secret-key', 'postgres-password', 'nats-password']) {
    expect(first.logs()).not.toContain(readFileSync(join(first.dataFolder, name), 'utf8').trim());
  }
});

it('serves the API reference with its scripts', async () => {
  const page = await first.api.get('/docs');
  const [, script] = /src=['"]([^'"]*swagger-ui-bundle\.js)/.exec(page.text)!;
  const answer = await fetch(new URL(script, `${first.url}/api/hub/docs`));
  expect(await answer.text()).toContain('SwaggerUIBundle');
});

it('is found by the CLI from any folder', async () => {
  const { code, stdout } = await first.cli(['events', 'list'], { cwd: scratchFolder() });
  expect([code, stdout]).toEqual([0, expect.stringContaining('kiln.fired')]);
});

describe('a start that cannot work', () => {
  async function expectRefusal(args: string[], env: Record<string, string>, reason: RegExp) {
    const { code, stderr } = await first.cli(['up', '--port', '0', ...args], { env });
    expect([code, stderr.trim().split('\n')]).toEqual([1, [expect.stringMatching(reason)]]);
  }

  it('names a folder in use, and leaves its owner alone', async () => {
    await expectRefusal(['--data', first.dataFolder], {}, /data folder .* is in use by process/);
    expect((await first.api.get('/readyz')).status).toBe(200);
  });

  it('names a port in use', () =>
    expectRefusal(['--port', new URL(second.url).port], {}, /Port \d+ is in use/));

  it('names a bad setting', () =>
    expectRefusal([], { PLAYBUS_ADMIN_KEY: 'short' }, /PLAYBUS_ADMIN_KEY must be/));

  it('names a server that it cannot use', () => {
    const url = `postgres://nobody@localhost/none?host=${scratchFolder()}`;
    return expectRefusal([], { PLAYBUS_DATABASE_URL: url }, /PLAYBUS_DATABASE_URL/);
  });
});

it.each(['SIGTERM', 'SIGINT'])('stops its servers and exits with 0 on %s', async (signal) => {
  const up = first.processes.get('up')!;
  expect(first.serverPids()).toHaveLength(2);
  process.kill(up.pid, signal);
  expect(await up.exited).toBe(0);
  expect(first.serverPids()).toEqual([]);
  await first.restart();
  expect(await eventIds(first)).toEqual(['a']);
});

it('recovers after everything is killed', async () => {
  const key = first.adminKey;
  await publish(first, 'b');
  await first.kill();
  await first.restart();
  expect([first.adminKey, await eventIds(first)]).toEqual([key, ['a', 'b']]);
});

it('takes its servers with it when it alone is killed, and recovers', async () => {
  await publish(first, 'c');
  process.kill(first.processes.get('up')!.pid, 'SIGKILL');
  await eventually(() => first.serverPids().length === 0);
  expect((await first.cli(['events', 'list'])).stderr).toContain('No Playbus is running');
  await first.restart();
  expect(await eventIds(first)).toEqual(['a', 'b', 'c']);
});
