import { PlaybusClient } from '@playbus/client';
import { type EventView } from '@playbus/contracts';
import pg from 'pg';
import {
  type Api,
  eventually,
  type Playbus,
  startPlaybus,
  startServers,
  type TestServers,
} from './harness';
import { inNewWorkspace, ok } from './harness/flows';

let servers: TestServers;
let playbus: Playbus;
let api: Api;
let key: { id: string; key: string; workspaceId: string };
let ending: AbortController;

beforeAll(async () => {
  servers = await startServers();
  playbus = await startPlaybus({
    env: { PLAYBUS_DATABASE_URL: servers.databaseUrl, PLAYBUS_NATS_URL: servers.natsUrl },
  });
});
beforeEach(async () => {
  api = await inNewWorkspace(playbus.api);
  key = await ok(api.post('/keys', { kind: 'service', scopes: ['hub-protocol.read'] }));
  ending = new AbortController();
});
afterEach(() => ending.abort());
afterAll(async () => {
  await playbus?.stop();
  await servers?.stop();
});

const publish = (id: string, more = {}) =>
  ok(api.post('/events', { id, type: 'gate.opened', ...more }));
const client = () => new PlaybusClient({ url: playbus.url, key: key.key });

function open(query = '', headers = {}) {
  return fetch(`${playbus.url}/api/hub/events/stream?${query}`, {
    headers: { authorization: `Bearer ${key.key}`, ...headers },
    signal: ending.signal,
  });
}

function read({ body }: Response) {
  const chunks: string[] = [];
  const sink = new WritableStream({ write: (chunk) => void chunks.push(chunk) });
  const ended = body!
    .pipeThrough(new TextDecoderStream())
    .pipeTo(sink)
    .catch(() => undefined);
  const found = (pattern: RegExp) =>
    [...chunks.join('').matchAll(pattern)].map(([, value]) => value);
  const ids = () => found(/^data: \{"id":"([^"]+)"/gm);
  const until = (id: string) => eventually(() => ids().includes(id) && ids());
  return { ended, ids, until, positions: () => found(/^id: (\d+)$/gm) };
}

async function next(events: AsyncGenerator<EventView>) {
  return (await events.next()).value;
}

it("sends what matches from now on, and nothing of another workspace's", async () => {
  await publish('earlier', { subjectId: 'north' });
  const response = await open('type=gate.*&subjectId=north');
  expect(response.headers.get('content-type')).toMatch(/^text\/event-stream/);
  const stream = read(response);
  await publish('other subject', { subjectId: 'south' });
  await publish('other type', { subjectId: 'north', type: 'door.opened' });
  await ok(playbus.api.post('/events', { type: 'gate.opened', subjectId: 'north' }));
  await publish('wanted', { subjectId: 'north' });
  expect(await stream.until('wanted')).toEqual(['wanted']);
});

it('resumes after Last-Event-ID, also from before the first event', async () => {
  const first = read(await open());
  for (const id of ['a', 'b', 'c']) await publish(id);
  await first.until('c');
  const [start, afterA] = first.positions();
  expect(await read(await open('', { 'last-event-id': afterA })).until('c')).toEqual(['b', 'c']);
  expect(await read(await open('', { 'last-event-id': start })).until('c')).toEqual([
    'a',
    'b',
    'c',
  ]);
  expect(await read(await open('last=2')).until('c')).toEqual(['b', 'c']);
  expect(await read(await open('since=2020-01-01')).until('c')).toEqual(['a', 'b', 'c']);
});

it('refuses what it cannot follow, and ends when `until` is past', async () => {
  for (const id of ['soon', '99999999999'])
    expect((await open('', { 'last-event-id': id })).status).toBe(400);
  for (const query of ['type=a..b', 'since=then', 'last=0'])
    expect((await open(query)).status).toBe(400);
  await publish('too late');
  const past = client().events.stream({ since: '2020-01-01', until: '2020-01-02' });
  expect(await past.next()).toEqual({ done: true, value: undefined });
});

it('misses no event whose commit is overtaken', async () => {
  const stream = read(await open());
  const [slow, watcher] = [new pg.Client(servers.databaseUrl), new pg.Client(servers.databaseUrl)];
  await Promise.all([slow.connect(), watcher.connect()]);
  try {
    await slow.query('BEGIN');
    await slow.query(
      `INSERT INTO log.events (position, time, workspace_id, version, trigger_set, schema_version, stream, type, actor, data)
       VALUES (nextval('log.positions'), now(), $1, 1, 0, 1, 'event:slow', 'gate.opened', '{}', '{}')`,
      [key.workspaceId],
    );
    await publish('quick');
    // The stream has seen the later event, and is waiting for the earlier one's writer.
    await eventually(async () => {
      const { rowCount } = await watcher.query(
        `SELECT FROM pg_stat_activity WHERE query LIKE '%virtualtransaction = ANY%'
         AND pid <> pg_backend_pid() AND query_start > $1`,
        [new Date(Date.now() - 100)],
      );
      return rowCount !== 0;
    });
    await slow.query('COMMIT');
    expect(await stream.until('quick')).toEqual(['slow', 'quick']);
  } finally {
    await Promise.all([slow.end(), watcher.end()]);
  }
});

it('gives a reader that has paused everything, once and in order', async () => {
  const paused = await open();
  const ids = Array.from({ length: 1500 }, (_, index) => `e-${index}`);
  const data = { text: 'x'.repeat(10_000) };
  for (let from = 0; from < ids.length; from += 500)
    await ok(
      api.post(
        '/events',
        ids.slice(from, from + 500).map((id) => ({ id, type: 'gate.opened', data })),
      ),
    );
  expect(await read(paused).until('e-1499')).toEqual(ids);
});

it('ends when its key is revoked', async () => {
  const stream = read(await open());
  await publish('before');
  const events = client().events.stream({ last: 1 });
  expect(await next(events)).toMatchObject({ id: 'before' });
  await ok(api.delete(`/keys/${key.id}`));
  await stream.ended;
  await expect(events.next()).rejects.toMatchObject({ code: 'revoked_key' });
});

it('is followed by the client across an outage, until its signal', async () => {
  const data = { badge: 9007199254740993n, note: 'two\n\nlines\u2028' };
  await publish('before', { data });
  const events = client().events.stream({ last: 1, signal: ending.signal });
  expect((await next(events)).data).toEqual(data);
  const stream = read(await open());
  await servers.postgres.stop();
  await stream.ended;
  await servers.postgres.start();
  await eventually(() => publish('after'));
  expect(await next(events)).toMatchObject({ id: 'after' });
  const waiting = events.next();
  ending.abort();
  expect((await waiting).done).toBe(true);
});

it('does not hold up a shutdown', async () => {
  const stream = read(await open());
  const up = playbus.processes.get('up')!;
  process.kill(up.pid, 'SIGTERM');
  await stream.ended;
  expect(await up.exited).toBe(0);
  expect(up.output()).not.toMatch(/work in hand/);
});
