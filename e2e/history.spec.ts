import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DAY_MS, parseJson, stringifyJson } from '@playbus/contracts';
import { connectNats } from '@playbus/bus';
import pg from 'pg';
import {
  type Api,
  eventually,
  type Playbus,
  startMockServer,
  startPlaybus,
  startServers,
  type TestServers,
} from './harness';

let servers: TestServers;
let playbus: Playbus;
let spaces = 0;

beforeAll(async () => {
  servers = await startServers();
  playbus = await startPlaybus({
    env: {
      PLAYBUS_DATABASE_URL: servers.databaseUrl,
      PLAYBUS_NATS_URL: servers.natsUrl,
      PLAYBUS_MAX_UPLOAD_BYTES: '100000',
      PLAYBUS_MAX_EVENT_BYTES: '20000',
    },
  });
});

afterAll(async () => {
  await playbus?.stop();
  await servers?.stop();
});

const START = Math.floor(Date.now() / DAY_MS) * DAY_MS - 20 * DAY_MS;
const day = (number: number) => new Date(START + number * DAY_MS).toISOString();
const jsonl = (lines: unknown[]) =>
  lines.map((line) => (typeof line === 'string' ? line : stringifyJson(line))).join('\n');
const boat = (at: number | undefined, properties: object, id = 'b1') => ({
  time: at === undefined ? undefined : day(at),
  entity: { id, profileSlug: 'boat', title: 'Tern', properties },
});

async function workspace() {
  const { id } = (await playbus.api.post('/workspaces', { name: `space-${++spaces}` })).body;
  const api: Api = playbus.api.withHeaders({ 'x-workspace-id': id });
  const runs = async (status = '') =>
    (await api.get(`/runs?limit=500${status && `&status=${status}`}`)).body.runs as any[];
  const ended = (replayId: string) =>
    eventually(async () => {
      const { body } = await api.get(`/replays/${replayId}`);
      return body.status !== 'running' && body;
    });
  return {
    id: id as string,
    api,
    runs,
    ended,
    load: async (lines: unknown[]) => (await api.raw('POST', '/import', jsonl(lines))).body,
    async playbook(trigger: object, more: object = {}) {
      const source = stringifyJson({ name: 'Greet', trigger, steps: [{ say: 'Hi' }], ...more });
      const { body } = await api.post('/apply', { source });
      expect(body.results).toHaveLength(1);
      return `/playbooks/${body.results[0].id}`;
    },
    async publish(...ids: string[]) {
      await api.post(
        '/events',
        ids.map((one) => ({ id: one, type: 'boat.moored', data: { berth: one } })),
      );
    },
    async replay(wish: object) {
      const started = await api.post('/replays', { since: day(0), ...wish });
      expect(started).toMatchObject({ status: 202 });
      return ended(started.body.id);
    },
    completed: (count: number) =>
      eventually(async () => {
        const all = await runs('completed');
        return all.length >= count && all.map(({ eventId }) => eventId).sort();
      }),
  };
}

async function sql(text: string, values: unknown[]) {
  const client = new pg.Client(servers.databaseUrl);
  await client.connect();
  await client.query(text, values).finally(() => client.end());
}

const MOORED = { type: 'event', event: 'boat.moored' };

describe('an import', () => {
  it('gives lines in any order the history that live writes would have made', async () => {
    const { api, load } = await workspace();
    const report = await load([
      boat(9, { state: 'sold' }),
      boat(1, { state: 'new', hull: 9007199254740993n }),
      { time: day(12), entity: { id: 'b1', deleted: true } },
      { ...boat(5, { state: 'stuck' }), time: `${day(5).slice(0, 10)} 02:00:00+02` },
    ]);
    expect(report).toEqual({ lines: 4, imported: 4, duplicates: 0, rejected: 0, problems: [] });
    const at = async (number: number) => (await api.get(`/entities?asOf=${day(number)}`)).body;
    expect((await at(0)).total).toBe(0);
    expect((await at(7)).entities).toMatchObject([
      { properties: { state: 'stuck', hull: 9007199254740993n }, createdAt: day(1) },
    ]);
    expect((await at(13)).total).toBe(0);
    const filter = encodeURIComponent(`state_changed_at = '${day(5)}'`);
    expect((await api.get(`/entities?asOf=${day(7)}&filter=${filter}`)).body.total).toBe(1);
    expect((await api.get('/events?type=entity.update.*')).body.events[0]).toMatchObject({
      timestamp: day(9),
      imported: true,
      data: { state: 'sold', changedKeys: ['state'], previous: { state: 'stuck' } },
    });
  });

  it('names each bad line, keeps the rest, and duplicates nothing on a repeat', async () => {
    const { api, load } = await workspace();
    const twin = { time: day(1), type: 'boat.moored', data: { name: 'Åskar' } };
    const nameless = { entity: { profileSlug: 'boat', title: 'Dinghy' } };
    const lines = [
      twin,
      '{"time":',
      twin,
      '',
      { ...twin, time: day(400) },
      { ...twin, type: 'run.finish.completed' },
      { ...twin, data: { text: 'x'.repeat(150_000) } },
      nameless,
      nameless,
      { entity: { id: 'unknown', properties: {} } },
    ];
    const first = await load(lines);
    expect(first).toMatchObject({ lines: 9, imported: 4, rejected: 5 });
    expect(first.problems.map(({ line, code }: any) => `${line} ${code}`)).toEqual([
      '2 invalid_json',
      '5 time_in_future',
      '6 invalid_event_type',
      '7 line_too_large',
      '10 missing_field',
    ]);
    const resaved = `\uFEFF${jsonl(lines).replaceAll('\n', '\r\n\r\n')}\r\n`;
    expect((await api.raw('POST', '/import', resaved)).body).toMatchObject({
      imported: 0,
      duplicates: 4,
    });
    expect(await load([twin, twin, twin])).toMatchObject({ imported: 1, duplicates: 2 });
    expect(await api.raw('POST', '/import', '[1]')).toMatchObject({ status: 400 });
  });

  it('never overwrites a newer live change', async () => {
    const { api, load } = await workspace();
    const lines = [boat(1, { state: 'new' }), boat(undefined, { state: 'new' })];
    await load(lines);
    await api.patch('/entities/b1', { properties: { state: 'afloat' } });
    expect(await load([...lines, boat(3, { state: 'stuck' })])).toMatchObject({
      duplicates: 2,
      problems: [{ line: 3, code: 'older_than_entity' }],
    });
    expect((await api.get('/entities/b1')).body.properties).toEqual({ state: 'afloat' });
  });

  it('says how to get a mended line into a history that has gone on without it', async () => {
    const { api, load } = await workspace();
    const [first, mended, last] = [
      boat(1, { mast: 1 }),
      boat(2, { sails: 2 }),
      boat(3, { mast: 3 }),
    ];
    await load([first, '{"time":', last]);
    expect((await load([first, mended, last])).problems).toMatchObject([
      { line: 2, message: expect.stringContaining('import the line without its time') },
    ]);
    await load([first, { entity: mended.entity }, last]);
    expect((await api.get('/entities/b1')).body.properties).toEqual({ mast: 3, sails: 2 });
  });

  it('starts no run and sends no webhook, and is replayed only with backfill', async () => {
    const { api, load, playbook, publish, completed, replay } = await workspace();
    const mock = await startMockServer();
    await api.post('/webhooks', { url: mock.url, eventTypes: ['boat.*'] });
    await playbook(MOORED);
    await playbook(
      { type: 'data_change', collection: 'boats', where: "state = 'stuck'" },
      { name: 'Tow' },
    );
    await load([
      { id: 'old', time: day(1), type: 'boat.moored' },
      ...['new', 'stuck', 'stuck'].map((state, at) => boat(at + 1, { state, at })),
    ]);
    await publish('live');
    expect(await completed(1)).toEqual(['live']);
    await eventually(() => mock.requests.length > 0);
    expect(mock.requests).toHaveLength(1);
    await mock.stop();
    expect(await replay({ mode: 'missed' })).toMatchObject({ started: 0, needBackfill: 2 });
    expect(await replay({ mode: 'missed', backfill: true })).toMatchObject({ started: 2 });
    expect(await completed(3)).toEqual(['entity:b1:2', 'live', 'old']);
  });

  it('reads back an export, elsewhere as the same history and here as nothing new', async () => {
    const [here, there] = [await workspace(), await workspace()];
    const many = Array.from({ length: 2500 }, (_, n) => ({
      time: day(2),
      type: 'tide.read',
      data: { n },
    }));
    await here.load([boat(1, { state: 'new' }), ...many]);
    await here.api.patch('/entities/b1', { properties: { state: 'afloat' } });
    await here.publish('live');
    const { stdout } = await playbus.cli(['events', 'export', '-w', here.id]);
    const file = join(playbus.folder, 'export.jsonl');
    writeFileSync(file, stdout);
    const into = async ({ id }: { id: string }) =>
      parseJson((await playbus.cli(['import', file, '-w', id, '--json'])).stdout);
    expect(await into(there)).toMatchObject({ imported: 2503, rejected: 0 });
    expect((await playbus.cli(['events', 'export', '-w', there.id])).stdout).toBe(stdout);
    expect(await into(here)).toMatchObject({ imported: 0, duplicates: 2503 });
  });

  it('is for admins, as a replay is', async () => {
    const { api, id } = await workspace();
    const user = await api.post('/users', {
      handle: 'dev',
      email: 'd@example.com',
      role: 'developer',
    });
    const scopes = ['hub-protocol.read', 'hub-protocol.write'];
    const { key } = (
      await api.post('/keys', { kind: 'person', userId: user.body.id, scopes, workspaceId: id })
    ).body;
    const developer = api.withKey(key);
    expect((await developer.raw('POST', '/import', jsonl([boat(1, {})]))).status).toBe(403);
    expect((await developer.post('/replays', { since: day(0) })).status).toBe(403);
    expect((await developer.get('/replays')).status).toBe(403);
    const issued = await api.post('/keys', { kind: 'agent', scopes, workspaceId: id });
    const agent = api.withKey(issued.body.key);
    expect((await agent.raw('POST', '/import', jsonl([boat(1, {})]))).status).toBe(403);
  });
});

describe('a replay', () => {
  it('starts what a pause let pass, once, and with `all` everything again', async () => {
    const { api, playbook, publish, completed, replay, runs } = await workspace();
    await publish('early');
    const path = await playbook(MOORED);
    await publish('a');
    await completed(1);
    await api.patch(path, { status: 'paused' });
    await publish('b', 'c');
    expect((await api.post('/replays', { since: day(0), playbookId: 'Greet' })).status).toBe(409);
    await api.patch(path, { status: 'active' });
    const type = 'boat.*';
    const counts = { events: 4, matched: 3, missed: 2, needBackfill: 1 };
    expect(await replay({ type })).toMatchObject({ ...counts, status: 'completed', started: 0 });
    expect(await runs()).toHaveLength(1);
    expect(await replay({ type, mode: 'missed' })).toMatchObject({ ...counts, started: 2 });
    expect(await replay({ mode: 'missed' })).toMatchObject({ missed: 0, started: 0 });
    expect(await completed(3)).toEqual(['a', 'b', 'c']);
    expect(await replay({ mode: 'all', playbookId: 'Greet', backfill: true })).toMatchObject({
      started: 4,
    });
    expect(await replay({ mode: 'missed', backfill: true })).toMatchObject({ started: 0 });
    expect(await completed(7)).toEqual(['a', 'a', 'b', 'b', 'c', 'c', 'early']);
    expect((await api.get('/replays?limit=2')).body).toMatchObject({ total: 5 });
  });

  it('lets the runs that a throttle skipped wait their turn', async () => {
    const { playbook, publish, replay, runs } = await workspace();
    await playbook({ ...MOORED, throttle: { limit: 1, period: '1h', excess: 'skip' } });
    await publish('a', 'b', 'c');
    await eventually(async () => (await runs('skipped')).length === 2);
    expect(await replay({ mode: 'missed' })).toMatchObject({ started: 2 });
    expect(await replay({ mode: 'missed' })).toMatchObject({ started: 0 });
    await eventually(async () => (await runs('waiting')).length === 2);
    expect(await runs('completed')).toHaveLength(1);
  });

  it('starts what a broken definition could not, and leaves a run that failed in a step', async () => {
    const { playbook, publish, replay, runs, completed } = await workspace();
    await playbook(MOORED, { steps: [{ fail: 'No berth' }] });
    await publish('began');
    await eventually(async () => (await runs('failed')).length === 1);
    await playbook({ ...MOORED, concurrency: { limit: 1, key: 'trigger.payload.data.birth' } });
    await publish('refused');
    await eventually(async () => (await runs('failed')).length === 2);
    expect(await replay({ mode: 'missed' })).toMatchObject({ started: 0, stopped: 1 });
    await playbook(MOORED);
    expect(await replay({ mode: 'missed' })).toMatchObject({ matched: 2, started: 1 });
    expect(await completed(1)).toEqual(['refused']);
  });

  it('makes one run of a burst, and knows that its events have had it', async () => {
    const { api, playbook, publish, replay, completed } = await workspace();
    const path = await playbook({ ...MOORED, debounce: { period: '1s' } });
    await api.patch(path, { status: 'paused' });
    await publish('a', 'b', 'c');
    await api.patch(path, { status: 'active' });
    await replay({ mode: 'missed', rate: 1 });
    expect(await completed(1)).toEqual(['c']);
    expect(await replay({ mode: 'missed' })).toMatchObject({ matched: 3, started: 0 });
  });

  it('makes one run of a burst that two pages of the log share', async () => {
    const { load, playbook, replay, completed, runs } = await workspace();
    await playbook({ ...MOORED, debounce: { period: '1h' } });
    // At this rate the replay pauses wherever it may, and a lane then lets go of what it has.
    const moored = (id: string) => ({ id, time: day(2), type: 'boat.moored' });
    const between = Array.from({ length: 300 }, () => ({ time: day(2), type: 'tide.turned' }));
    await load([moored('a')]);
    await load(between);
    await load([moored('b')]);
    await replay({ mode: 'missed', backfill: true, rate: 1 });
    expect(await completed(1)).toEqual(['b']);
    expect(await runs()).toHaveLength(1);
  });

  it('starts the runs of dead letters, whose retry then starts none', async () => {
    const { id, api, playbook, replay, completed, runs } = await workspace();
    await playbook(MOORED);
    await sql(
      `WITH logged AS (
         INSERT INTO log.events (position, time, workspace_id, version, trigger_set, schema_version,
           stream, type, actor, data)
         VALUES (nextval('log.positions'), $2, $1, 1, 1, 1, 'event:lost', 'boat.moored',
           '{"kind":"service"}', '{}') RETURNING position
       )
       INSERT INTO log.dead_letters (workspace_id, consumer, position, error)
       SELECT $1, 'triggering', position, 'It failed.' FROM logged`,
      [id, day(1)],
    );
    expect(await replay({ mode: 'missed' })).toMatchObject({ started: 1 });
    await completed(1);
    const [letter] = (await api.get('/dead-letters')).body.deadLetters;
    await api.post(`/dead-letters/${letter.id}/retry`);
    expect(await replay({ mode: 'missed' })).toMatchObject({ started: 0 });
    expect(await runs()).toHaveLength(1);
  });

  it('delivers again a fire that execution gave up on', async () => {
    const { id, api, playbook, publish, replay, completed, runs } = await workspace();
    await playbook(MOORED, { steps: [{ end: 'Moored' }] });
    await publish('a');
    await completed(1);
    const [run] = await runs();
    await sql(
      `WITH unlogged AS (DELETE FROM log.events WHERE stream = 'run:' || $2),
         unlisted AS (DELETE FROM execution.runs WHERE id = $2::uuid),
         closed AS (DELETE FROM execution.sessions WHERE id = $3)
       INSERT INTO log.dead_letters (workspace_id, consumer, position, error)
       SELECT $1, 'execution', position, 'It failed.' FROM log.events WHERE stream = 'fire:' || $2`,
      [id, run.id, run.sessionId],
    );
    expect(await replay({ mode: 'missed' })).toMatchObject({ missed: 1, started: 1 });
    await completed(1);
    expect(await runs()).toMatchObject([{ id: run.id }]);
    expect((await api.get('/dead-letters')).body.total).toBe(0);
  });

  it('takes the ticks of a schedule', async () => {
    const { playbook, replay, completed, runs, api } = await workspace();
    await playbook({ type: 'schedule', cron: '0 6 * * *', timezone: 'UTC' });
    const range = { mode: 'missed', until: day(3) };
    expect(await replay(range)).toMatchObject({ ticks: 0 });
    expect(await replay({ ...range, backfill: true })).toMatchObject({ ticks: 3, started: 3 });
    expect(await replay({ ...range, backfill: true })).toMatchObject({ ticks: 3, started: 0 });
    await completed(3);
    const { body } = await api.get(`/runs/${(await runs()).at(0).id}`);
    expect([day(0.25), day(1.25), day(2.25)]).toContain(body.trigger.payload.scheduledAt);
  });

  it("publishes a range to a subject of the workspace's own, and to no other", async () => {
    const { id, api, publish, replay } = await workspace();
    await publish('a', 'b');
    const nats = await connectNats(servers.natsUrl, 'downstream');
    const { streams } = await nats.jetstreamManager();
    await streams.add({ name: 'KEPT', subjects: [`playbus.out.${id}.kept`] });
    const heard: string[] = [];
    nats.subscribe(`playbus.out.${id}.heard`, {
      callback: (_, message) => void heard.push(message.json<any>().id),
    });
    await nats.flush();
    expect(await replay({ subject: 'heard' })).toMatchObject({ published: 0 });
    for (const subject of ['heard', 'kept'])
      expect(await replay({ subject, mode: 'all', type: 'boat.*' })).toMatchObject({
        published: 2,
      });
    await eventually(() => heard.length >= 2);
    expect(heard).toEqual(['a', 'b']);
    expect((await streams.info('KEPT')).state.messages).toBe(2);
    await nats.close();
    for (const subject of ['playbus.log.execution', 'playbus.out.other.x', 'a.*', 'a b'])
      expect((await api.post('/replays', { since: day(0), subject })).body.code).toBe(
        'invalid_subject',
      );
  });

  it('finishes an import that a kill cut short, when the file is sent again', async () => {
    const { api, load } = await workspace();
    const lines = Array.from({ length: 1500 }, (_, n) => boat(1 + n / 1000, { n }, `b${n % 100}`));
    const cut = load(lines).catch(() => undefined);
    await eventually(async () => (await api.get('/entities?limit=1')).body.total > 0);
    await playbus.kill();
    await cut;
    await playbus.restart();
    const { imported, duplicates, rejected } = await load(lines);
    expect([imported + duplicates, rejected]).toEqual([1500, 0]);
    expect((await api.get('/entities/b99')).body).toMatchObject({
      version: 15,
      properties: { n: 1499 },
    });
  });

  it('can be cancelled, and goes on after a kill with each run started once', async () => {
    const { api, load, playbook, ended, completed, runs } = await workspace();
    await playbook(MOORED);
    const ids = Array.from({ length: 60 }, (_, n) => `e${n + 10}`);
    await load(ids.map((id) => ({ id, time: day(1), type: 'boat.moored' })));
    const wish = { since: day(0), mode: 'missed', backfill: true };
    const slow = (await api.post('/replays', { ...wish, rate: 0.01 })).body.id;
    await completed(1);
    // A turn is logged after its runs have started.
    await eventually(async () => (await api.get(`/replays/${slow}`)).body.started === 1);
    expect((await api.post(`/replays/${slow}/cancel`)).body).toMatchObject({
      status: 'cancelled',
      started: 1,
    });
    expect((await api.post(`/replays/${slow}/cancel`)).status).toBe(409);
    expect((await playbus.api.get(`/replays/${slow}`)).status).toBe(404);
    const { id } = (await api.post('/replays', { ...wish, rate: 30 })).body;
    await completed(10);
    await playbus.kill();
    await playbus.restart();
    expect(await ended(id)).toMatchObject({ status: 'completed', matched: 60, started: 59 });
    expect(await completed(60)).toEqual(ids);
    expect(await runs()).toHaveLength(60);
  });
});

it('leaves tables that follow from the log', async () => {
  for (const service of ['entities', 'triggering', 'gateway'])
    expect(await playbus.cli(['rebuild', service, '--dry-run'])).toMatchObject({ code: 0 });
});
