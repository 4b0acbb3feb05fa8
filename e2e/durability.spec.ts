import { eventually, startMockServer, startPlaybus } from './harness';
import { automate, graph, ok, output } from './harness/flows';

jest.setTimeout(240_000);

let playbus, mock, automation;

async function setUp(options) {
  [playbus, mock] = await Promise.all([startPlaybus(options), startMockServer()]);
  const flow = graph([
    output('keep', 'entity_create', {
      profileSlug: 'receipt',
      title: '{{trigger.payload.data.id}}',
    }),
    [
      'send',
      'fetch',
      { method: 'POST', url: mock.url, body: { id: '{{trigger.payload.data.id}}' } },
    ],
  ]);
  automation = await automate(playbus.api, flow, { eventPattern: 'sale.made' });
}

afterEach(() => Promise.all([playbus?.stop(), mock?.stop()]));

const publish = (id) => playbus.api.post('/events', { id, type: 'sale.made', data: { id } });

async function listAll(path, plural) {
  const items = [];
  for (let cursor = ''; cursor !== undefined;) {
    const page = await ok(playbus.api.get(`${path}&limit=500${cursor}`));
    items.push(...page[plural]);
    cursor = page.nextCursor ? `&cursor=${page.nextCursor}` : undefined;
  }
  return items;
}

/** Every logged event has one completed run, one write, and calls under one key. */
async function expectExactlyOnce(acknowledged) {
  const logged = (await listAll('/events?type=sale.made', 'events')).map(({ id }) => id).toSorted();
  const inLog = new Set(logged);
  expect(acknowledged.filter((id) => !inLog.has(id))).toEqual([]);
  await eventually(async () => {
    expect((await ok(playbus.api.get('/runs?status=completed&limit=1'))).total).toBe(logged.length);
  }, 120_000);
  const runs = await listAll(`/runs?automationId=${automation.id}`, 'runs');
  expect(runs.map(({ eventId }) => eventId).toSorted()).toEqual(logged);
  const receipts = await listAll('/entities?profileSlug=receipt', 'entities');
  expect(receipts.map(({ title }) => title).toSorted()).toEqual(logged);
  const calls = new Map(
    mock.requests.map(({ headers, body }) => [headers['idempotency-key'], body.id]),
  );
  expect([...calls.values()].toSorted()).toEqual(logged);
}

it('completes one run per acknowledged event when everything is killed during 2,000 events', async () => {
  await setUp({});
  const unsent = Array.from({ length: 2000 }, (_, index) => `sale-${index}`);
  const acknowledged = [];
  let killed;
  const lane = async () => {
    for (let id = unsent.pop(); id; id = unsent.pop()) {
      const answer = await publish(id).catch(() => undefined);
      if (answer?.status !== 202) return void unsent.push(id);
      if (acknowledged.push(id) === 1200) killed = playbus.kill();
    }
  };
  const send = () => Promise.all(Array.from({ length: 32 }, lane));
  await send();
  await killed;
  expect(new Set(mock.requests.map(({ body }) => body.id)).size).toBeLessThan(acknowledged.length);

  await playbus.restart();
  await send();
  expect(acknowledged).toHaveLength(2000);
  await expectExactlyOnce(acknowledged);
});

it('answers 202 or 503 while NATS or PostgreSQL is down, and keeps its word', async () => {
  await setUp({ separate: true });
  const { servers } = playbus;
  const acknowledged = [];
  const burst = async (name) => {
    const ids = Array.from({ length: 30 }, (_, index) => `${name}-${index}`);
    const statuses = await Promise.all(ids.map(async (id) => (await publish(id)).status));
    expect(statuses.filter((status) => status !== 202 && status !== 503)).toEqual([]);
    acknowledged.push(...ids.filter((_, index) => statuses[index] === 202));
    return statuses;
  };
  const ready = () =>
    eventually(async () => expect((await playbus.api.get('/readyz')).status).toBe(200));

  expect(await burst('before')).not.toContain(503);
  await servers.nats.stop();
  await burst('no-nats');
  expect((await playbus.api.get('/readyz')).status).toBe(503);
  await servers.wipeNats();
  await ready();

  expect(await burst('between')).not.toContain(503);
  await servers.postgres.stop();
  expect(await burst('no-postgres')).not.toContain(202);
  await servers.postgres.start();
  await ready();

  expect(await burst('after')).not.toContain(503);
  expect((await publish('before-0')).body.events[0].duplicate).toBe(true);
  await expectExactlyOnce(acknowledged);
});
