import { createHmac } from 'node:crypto';
import {
  type Api,
  eventually,
  type MockServer,
  type Playbus,
  startMockServer,
  startPlaybus,
} from './harness';
import { automate, endedRuns, graph, inNewWorkspace, ok, runIn } from './harness/flows';
import { connectAs, logged } from './harness/inlet';

/** One automation gets a quarter of the places. */
const CALLS = 32;
const SHARE = CALLS / 4;
const BACKLOG = 200;

let playbus: Playbus;
let mock: MockServer;
let api: Api;
let open: () => void;

beforeAll(async () => {
  mock = await startMockServer();
  playbus = await startPlaybus({
    env: {
      PLAYBUS_MAX_CALLS: String(CALLS),
      PLAYBUS_MAX_BACKLOG: String(BACKLOG),
      PLAYBUS_MAX_REFUSED_WEBHOOKS: '3',
      PLAYBUS_TRUSTED_PROXIES: '127.0.0.0/8',
    },
  });
});

afterAll(() => Promise.all([playbus.stop(), mock.stop()]));

beforeEach(async () => {
  api = await inNewWorkspace(playbus.api);
  const opened = new Promise<void>((resolve) => (open = resolve));
  mock.requests.length = 0;
  mock.answer(async ({ path }) => {
    if (path.startsWith('/slow')) await opened;
    return { body: {} };
  });
});

afterEach(() => open());

/** An automation that calls the mock at `/<type>` on each event of that type. */
function caller(within: Api, type: string) {
  const call = { method: 'POST', url: `${mock.url}/${type}`, body: '{{trigger.payload.data}}' };
  return automate(within, graph([['call', 'fetch', call]]), { eventPattern: type });
}

function publish(within: Api, type: string, count = 1) {
  return within.post(
    '/events',
    Array.from({ length: count }, (_, index) => ({ type, data: { index } })),
  );
}

function calls(type: string) {
  return mock.requests.filter(({ path }) => path === `/${type}`);
}

function counted(within: Api, status: string, count: number) {
  return eventually(async () =>
    expect((await ok(within.get(`/runs?status=${status}&limit=1`))).total).toBe(count),
  );
}

it('holds the runs of a slow endpoint as rows, lets others by, and then makes each call once', async () => {
  const other = await inNewWorkspace(playbus.api);
  const [slow, sibling, stranger] = await Promise.all([
    caller(api, 'slow'),
    caller(api, 'quick'),
    caller(other, 'quick'),
  ]);
  await ok(publish(api, 'slow', 60));
  await counted(api, 'waiting', 60 - SHARE);
  await Promise.all([ok(publish(api, 'quick')), ok(publish(other, 'quick'))]);
  const passed = await Promise.all([
    endedRuns(api, sibling.id, 1),
    endedRuns(other, stranger.id, 1),
  ]);
  expect(passed.flat().map(({ status }) => status)).toEqual(['completed', 'completed']);
  expect(calls('slow')).toHaveLength(SHARE);

  const [held] = (await ok(api.get('/runs?status=waiting&limit=1'))).runs;
  expect(held.message).toContain('waits for its turn');
  await ok(api.post(`/runs/${held.id}/cancel`));
  await runIn(api, held.id, 'cancelled');
  const check = await playbus.cli(['rebuild', '--dry-run', 'execution']);
  expect(check).toMatchObject({ code: 0, stdout: expect.stringContaining('held_runs') });

  open();
  const runs = (await endedRuns(api, slow.id, 60)).filter(({ id }) => id !== held.id);
  const outcomes = runs.map(({ status, steps }) => `${status} ${steps.at(-1).attempts}`);
  expect(new Set(outcomes)).toEqual(new Set(['completed 1']));
  expect(calls('slow')).toHaveLength(59);
});

it('refuses the workspace whose backlog is full at every door, and no other', async () => {
  const other = await inNewWorkspace(playbus.api);
  const [slow, quick] = await Promise.all([caller(api, 'slow'), caller(other, 'quick')]);
  const publisher = await ok(api.post('/publishers'));
  const nats = await connectAs(publisher);
  const source = await ok(api.post('/webhook-sources', SOURCE));
  await ok(publish(api, 'slow', BACKLOG + SHARE));
  await counted(api, 'waiting', BACKLOG);

  const refused = await eventually(async () => {
    const answer = await publish(api, 'probe');
    // The batch may for a moment have been a backlog of events, which is no lasting refusal.
    return answer.text.includes('runs that wait') && answer;
  });
  expect(refused.body.error).toContain('PLAYBUS_MAX_BACKLOG');
  for (const { status, headers, body } of [
    refused,
    await api.post('/entities', { profileSlug: 'crate', title: 'One more' }),
    await api.post(`/automations/${slow.id}/trigger`),
    await deliver(source, source.secret, '192.0.2.1'),
  ])
    expect([status, body.code, headers.get('retry-after')]).toEqual([429, 'backlog_full', '5']);
  await nats.jetstream().publish(`${publisher.subjectPrefix}late`, Buffer.from('{}'));
  await nats.close();

  await ok(publish(other, 'quick'));
  expect((await endedRuns(other, quick.id, 1))[0].status).toBe('completed');
  expect((await ok(api.get('/events?type=late'))).total).toBe(0);

  open();
  await logged(api, 'late', 1);
  await counted(api, 'completed', BACKLOG + SHARE);
  expect(calls('slow')).toHaveLength(BACKLOG + SHARE);
  await ok(publish(api, 'probe'));
});

it("starts one workspace's run ahead of another's flood", async () => {
  const other = await inNewWorkspace(playbus.api);
  const idle = graph([['say', 'transform', { expression: 'seen' }]]);
  await Promise.all(
    Array.from({ length: 10 }, () => automate(api, idle, { eventPattern: 'flood' })),
  );
  const quick = await caller(other, 'quick');
  await ok(publish(api, 'flood', 1000));
  await eventually(async () => (await ok(api.get('/runs?limit=1'))).total > 0);
  await ok(publish(other, 'quick'));
  await counted(api, 'completed', 10_000);
  const [run] = await endedRuns(other, quick.id, 1);
  expect(run.status).toBe('completed');
  const [last] = (await ok(api.get('/runs?limit=1'))).runs;
  expect(Date.parse(run.startedAt)).toBeLessThan(Date.parse(last.startedAt));
  expect(calls('quick')).toHaveLength(1);
});

const SOURCE = { name: 'till', scheme: 'github' };

function deliver({ id }: { id: string }, secret: string, from: string) {
  const signature = createHmac('sha256', secret).update('{}').digest('hex');
  return playbus.api.withKey(undefined).raw('POST', `/api/webhooks/inbound/${id}`, '{}', {
    'x-hub-signature-256': `sha256=${signature}`,
    'x-github-event': 'push',
    'x-forwarded-for': from,
  });
}

it('limits bad signatures by address, and still takes good ones from there', async () => {
  const source = await ok(api.post('/webhook-sources', SOURCE));
  const answers = [];
  for (let sent = 0; sent < 5; sent++) answers.push(await deliver(source, 'wrong', '192.0.2.7'));
  expect(answers.map(({ status }) => status)).toEqual([401, 401, 401, 429, 429]);
  expect(Number(answers[4].headers.get('retry-after'))).toBeGreaterThan(0);
  expect((await deliver(source, source.secret, '192.0.2.7')).body.outcome).toBe('accepted');
  expect((await deliver(source, 'wrong', '192.0.2.8')).status).toBe(401);
  const refusals = await ok(api.get(`/webhook-sources/${source.id}/deliveries?outcome=refused`));
  expect(refusals.total).toBe(4);
});
