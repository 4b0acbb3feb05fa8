// Each limit at its default, just under and far over, on a server with a capped heap.
import {
  type Api,
  eventually,
  type MockServer,
  type Playbus,
  startMockServer,
  startPlaybus,
} from './harness';
import { automate, ended, graph, inNewWorkspace, ok, trigger } from './harness/flows';

const MEGABYTE = 1024 * 1024;

let playbus: Playbus;
let mock: MockServer;
let api: Api;

jest.setTimeout(90_000);

beforeAll(async () => {
  mock = await startMockServer();
  playbus = await startPlaybus({ env: { NODE_OPTIONS: '--max-old-space-size=384' } });
});

afterAll(() => Promise.all([playbus.stop(), mock.stop()]));

beforeEach(async () => {
  api = await inNewWorkspace(playbus.api);
});

const say = (id: string, expression = 'x'): [string, string, Record<string, unknown>] => [
  id,
  'transform',
  { expression },
];
const chain = (steps: number) =>
  graph(Array.from({ length: steps }, (_, index) => say(`s${index}`)));
const save = (flowDefinition) =>
  api.post('/automations/create', {
    name: 'measured',
    status: 'active',
    triggerType: 'manual',
    flowDefinition,
  });
const run = async (flow, payload = {}) => ended(api, await trigger(api, flow, payload));
const fetching = () => ['get', 'fetch', { method: 'GET', url: mock.url }] as never;

function expectOver({ status, text }, expected: number, named: string) {
  expect([status, text]).toEqual([expected, expect.stringContaining(named)]);
}

it('takes an event of nearly 1 MB, and none of 9', async () => {
  const event = (bytes) => api.post('/events', { type: 'a', data: { text: 'x'.repeat(bytes) } });
  await ok(event(MEGABYTE - 100));
  expectOver(await event(9 * MEGABYTE), 413, 'PLAYBUS_MAX_EVENT_BYTES');
});

it('reads a webhook of 1 MB, and none of 50', async () => {
  const { id } = await ok(api.post('/webhook-sources', { name: 'till', scheme: 'github' }));
  const send = (bytes) => api.raw('POST', `/api/webhooks/inbound/${id}`, Buffer.alloc(bytes, ' '));
  expect((await send(MEGABYTE)).body.code).toBe('invalid_signature');
  expectOver(await send(50 * MEGABYTE), 413, 'PLAYBUS_MAX_EVENT_BYTES');
});

it('takes a body of nearly 10 MB, pages it by size, and takes none of 90', async () => {
  const batch = Array(10).fill({ type: 'a', data: { text: 'x'.repeat(MEGABYTE - 100) } });
  const sent = [await ok(api.post('/events', batch)), await ok(api.post('/events', batch))];
  const huge = Buffer.alloc(90 * MEGABYTE, ' ');
  expectOver(await api.raw('POST', '/events', huge), 413, 'PLAYBUS_MAX_UPLOAD_BYTES');

  const pages = [];
  for (let cursor = ''; cursor !== null; cursor = pages.at(-1).nextCursor)
    pages.push(await ok(api.get(`/events?limit=500${cursor && `&cursor=${cursor}`}`)));
  const ids = (lists) => lists.flatMap(({ events }) => events.map(({ id }) => id)).sort();
  expect(pages.map(({ events }) => events.length)).toEqual([9, 9, 2]);
  expect(ids(pages)).toEqual(ids(sent));
});

it('takes a batch of 1,000 events, and none of 500,000', async () => {
  const batch = (count) => api.post('/events', Array(count).fill({ type: 'a' }));
  expect((await ok(batch(1000))).events).toHaveLength(1000);
  expectOver(await batch(500_000), 413, 'PLAYBUS_MAX_BATCH_EVENTS');
});

it('takes data 64 levels deep, and none of a million', async () => {
  const nested = (levels) =>
    api.raw(
      'POST',
      '/events',
      `{"type":"a","data":${'{"a":'.repeat(levels)}1${'}'.repeat(levels)}}`,
    );
  await ok(nested(64));
  expectOver(await nested(1_000_000), 400, 'PLAYBUS_MAX_NESTING');
});

it('evaluates an expression nearly 64 levels deep, and saves none of 100,000', async () => {
  const nested = (levels) =>
    graph([say('deep', `{{ ${'('.repeat(levels)}7${')'.repeat(levels)} }}`)]);
  expect((await run(nested(63))).status).toBe('completed');
  expectOver(await save(nested(100_000)), 400, '64');
});

it('runs a flow of 1,000 nodes, and saves none of 10,000', async () => {
  expect((await run(chain(999))).status).toBe('completed');
  expectOver(await save(chain(9999)), 400, 'at most 1000 steps');
});

it('ends a run that would never stop at 1,000 steps', async () => {
  const again = ['again', 'condition', { expression: '1 = 1' }] as never;
  const { status, error } = await run(
    graph([say('work'), again], ['start>work', 'work>again', 'again:yes>work']),
  );
  expect([status, error]).toEqual(['failed', expect.stringContaining('1000 steps')]);
});

it('reads an answer of nearly 10 MB, and cuts off one that never ends', async () => {
  mock.answer(() => ({ body: 'x'.repeat(10 * MEGABYTE - 1000) }));
  expect((await run(graph([fetching()]))).status).toBe('completed');
  mock.answer((_, response) => {
    const pour = () => void response.write(Buffer.alloc(MEGABYTE, 'x'));
    response.on('drain', pour);
    return pour();
  });
  expect((await run(graph([fetching()]))).error).toContain('PLAYBUS_MAX_RESPONSE_BYTES');
});

it('lets a step put out nearly 10 MB, and fails one that would put out 20, or 400', async () => {
  const repeated = (times) => graph([say('copy', '{{trigger.payload.text}}'.repeat(times))]);
  const payload = { text: 'x'.repeat(1_040_000) };
  expect((await run(repeated(10), payload)).status).toBe('completed');
  expect((await run(repeated(20), payload)).error).toContain(String(10 * MEGABYTE));
  const list = Array(400).fill(1);
  for (const flow of [
    repeated(400),
    graph([say('copy', '{{ trigger.payload.list | join: trigger.payload.text }}')]),
    graph([say('copy', '{{ trigger.payload.list | map: (trigger.payload.text | uppercase) }}')]),
  ])
    expect((await run(flow, { ...payload, list })).error).toContain('too large to hold');
});

it('loops over 100,000 items, each with steps of its own, and not over 1,000,000', async () => {
  const loop = ['each', 'loop', { iteratorExpression: 'steps.get.output.body' }] as never;
  const flow = graph([fetching(), loop, say('item')], ['start>get', 'get>each', 'each:body>item']);
  const { id } = await automate(api, flow);
  const over = async (count) => {
    mock.answer(() => ({ body: Array(count).fill(1) }));
    await ok(api.post(`/automations/${id}/trigger`));
    return eventually(async () => {
      const [latest] = (await ok(api.get('/runs?limit=1'))).runs;
      return latest.completedAt !== null && latest;
    });
  };
  expect(await over(100_000)).toMatchObject({ status: 'completed', stepsFailed: 0 });
  expect((await over(1_000_000)).error).toContain('at most 100000');
});
