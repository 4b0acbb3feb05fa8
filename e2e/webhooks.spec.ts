import { createHmac } from 'node:crypto';
import { Webhook } from 'standardwebhooks';
import { type Api, eventually, type MockServer, startMockServer } from './harness';
import { expectRefusal, succeed } from './harness/assertions';
import { create, newUser } from './harness/entities';
import { type Neighbour, startBesidePlaybus } from './harness/neighbour';

let beside: Neighbour;
let api: Api;
let workspaceId: string;
let endpoint: MockServer;
let unlisted: MockServer;

beforeAll(async () => {
  [endpoint, unlisted] = await Promise.all([startMockServer(), startMockServer()]);
  beside = await startBesidePlaybus({ PLAYBUS_ALLOW_HOSTS: endpoint.host });
});
beforeEach(async () => {
  const space = await beside.newWorkspace();
  [api, workspaceId] = [space.api, space.origin.workspaceId];
  endpoint.answer(() => ({ status: 204 }));
});
afterAll(() => Promise.all([beside?.stop(), endpoint.stop(), unlisted.stop()]));

async function subscribe(name: string, more: object = {}) {
  const url = `${endpoint.url}/${name}`;
  const { status, body } = await api.post('/webhooks', { url, eventTypes: ['kiln.*'], ...more });
  expect({ status, body }).toMatchObject({ status: 201 });
  return body;
}
const publish = (more: object = {}) => api.post('/events', { type: 'kiln.fired', ...more });
const received = (name: string): any[] =>
  endpoint.requests.filter(({ path }) => path === `/${name}`);
const arrived = (name: string, count: number) =>
  eventually(() => received(name).length >= count && received(name));
const deliveries = async (id: string, query = '') =>
  (await succeed(api.get(`/webhooks/${id}/deliveries?limit=500&${query}`))).deliveries;
const lastDelivery = (id: string, wanted: (delivery) => boolean) =>
  eventually(async () => {
    const [delivery] = await deliveries(id);
    return wanted(delivery) && delivery;
  });

it('signs an event per Standard Webhooks, and as Synap does', async () => {
  const { id, secret } = await subscribe('signed');
  await publish({ id: 'batch-7', subjectId: 'Ofen ü\r\n2', data: { serial: 9007199254740993n } });
  const [{ text, body, headers }] = await arrived('signed', 1);
  expect(() => new Webhook(secret).verify(text, headers)).not.toThrow();
  expect(body).toMatchObject({
    id: 'batch-7',
    type: 'kiln.fired',
    data: { serial: 9007199254740993n },
  });
  const delivery = await lastDelivery(id, ({ status }) => status === 'delivered');
  expect(delivery).toMatchObject({
    eventId: 'batch-7',
    attempts: [{ responseStatus: 204, error: null }],
  });
  expect(headers).toMatchObject({
    'webhook-id': delivery.id,
    'x-synap-delivery-id': delivery.id,
    'x-synap-webhook-format': 'event.v1',
    'x-synap-event-type': 'kiln.fired',
    'x-synap-event-id': encodeURIComponent('Ofen ü\r\n2'),
    'x-synap-signature': createHmac('sha256', secret).update(text).digest('hex'),
  });
});

it("takes a secret of the user's, and keeps no readable copy", async () => {
  const secret = 'glaze-and-grog';
  await subscribe('own', { secret, eventTypes: ['entity.create.completed'] });
  await create(api);
  const [{ text, headers }] = await arrived('own', 1);
  expect(() => new Webhook(secret, { format: 'raw' }).verify(text, headers)).not.toThrow();
  const stored = await beside.database.query(
    'SELECT events::text FROM log.events UNION ALL SELECT kept::text FROM notifications.webhook_secrets AS kept',
  );
  const shown = [await api.get('/webhooks'), await api.get('/actions')].map(
    (answer) => answer.text,
  );
  expect(JSON.stringify([stored, shown, beside.playbus.logs()])).not.toContain(secret);
});

it('delivers each listed event of its workspace from its answer on, once', async () => {
  const other = await beside.newWorkspace();
  await publish({ id: 'before' });
  const { id } = await subscribe('all');
  const ids = Array.from({ length: 200 }, (_, index) => `e${index}`);
  await Promise.all([
    api.post(
      '/events',
      ids.map((one) => ({ id: one, type: 'kiln.fired' })),
    ),
    other.api.post('/events', { type: 'kiln.fired' }),
    publish({ type: 'wheel.spun' }),
  ]);
  await eventually(async () => (await deliveries(id, 'status=delivered')).length === 200);
  expect(
    received('all')
      .map(({ body }) => body.id)
      .sort(),
  ).toEqual(ids.sort());
  expect(await deliveries(id)).toHaveLength(200);
  expectRefusal(await other.api.get(`/webhooks/${id}/deliveries`), 404, id);
  expectRefusal(await other.api.delete(`/webhooks/${id}`), 404, id);
});

it('owes notifications nothing for a workspace that never subscribed', async () => {
  const other = await beside.newWorkspace();
  await subscribe('routed');
  await beside.database.query(`
    CREATE TABLE public.owed (LIKE log.outbox);
    CREATE FUNCTION public.note() RETURNS trigger LANGUAGE plpgsql
      AS 'BEGIN INSERT INTO public.owed SELECT NEW.*; RETURN NEW; END';
    CREATE TRIGGER note AFTER INSERT ON log.outbox FOR EACH ROW EXECUTE FUNCTION public.note()`);
  const commits = [other.origin.workspaceId, workspaceId].flatMap((id) =>
    [1, 2, 3].map((index) => ({
      workspaceId: id,
      actor: { kind: 'system' as const },
      events: [
        {
          stream: `kiln:${index}`,
          version: 1,
          type: 'kiln.cooled',
          data: index < 3 ? {} : undefined,
        },
      ],
    })),
  );
  await Promise.all(commits.map((commit) => beside.log.append(commit)));
  const owed = await beside.database.query(
    `SELECT workspace_id, stream FROM public.owed JOIN log.events ON position = ANY(positions)
     WHERE consumer = 'notifications' ORDER BY stream`,
  );
  expect(owed).toEqual(
    ['kiln:1', 'kiln:2'].map((stream) => ({ workspace_id: workspaceId, stream })),
  );
  await arrived('routed', 2);
});

it('retries with the same body and id, across a restart', async () => {
  const { id, secret } = await subscribe('flaky');
  endpoint.answer(() => ({
    status: 503,
    headers: { 'retry-after': '3600' },
    body: 'Cooling down',
  }));
  await publish();
  const waiting = await lastDelivery(id, ({ attempts }) => attempts.length === 1);
  expect(waiting).toMatchObject({
    status: 'pending',
    attempts: [{ error: 'The endpoint answered 503: Cooling down' }],
  });
  expect(
    Date.parse(waiting.nextAttemptAt) - Date.parse(waiting.attempts[0].at),
  ).toBeGreaterThanOrEqual(3_600_000);
  await beside.playbus.restart();
  endpoint.answer(() => ({ status: received('flaky').length < 3 ? 404 : 200 }));
  const retry = `/webhooks/${id}/deliveries/${waiting.id}/retry`;
  await succeed(api.post(retry));
  const { attempts } = await lastDelivery(id, ({ status }) => status === 'delivered');
  expect(attempts.map(({ responseStatus }) => responseStatus)).toEqual([503, 404, 200]);
  for (const { text, headers } of received('flaky')) {
    expect([text, headers['webhook-id']]).toEqual([received('flaky')[0].text, waiting.id]);
    expect(() => new Webhook(secret).verify(text, headers)).not.toThrow();
  }
  expectRefusal(await api.post(retry), 409, 'has taken');
});

it('lets an endpoint that never answers hold up only itself', async () => {
  const [dead] = [await subscribe('dead'), await subscribe('alive')];
  endpoint.answer(({ path }) => (path === '/dead' ? undefined : { status: 200 }));
  await api.post('/events', Array(100).fill({ type: 'kiln.fired' }));
  await arrived('alive', 100);
  expect(await deliveries(dead.id, 'status=pending')).toHaveLength(100);
  await succeed(api.delete(`/webhooks/${dead.id}`));
});

it('takes no redirect for a delivery, and ends a subscription on 410', async () => {
  const { id } = await subscribe('moved');
  endpoint.answer(() =>
    received('moved').length < 2
      ? { status: 302, headers: { location: '/login' } }
      : { status: 410 },
  );
  await publish();
  const { attempts } = await lastDelivery(id, ({ status }) => status === 'failed');
  expect(attempts.map(({ responseStatus }) => responseStatus)).toEqual([302, 410]);
  expect(received('login')).toEqual([]);
  expect(await succeed(api.get('/webhooks'))).toMatchObject([{ id, active: false }]);
});

it('calls no private address that the operator has not listed', async () => {
  const eventTypes = ['kiln.*'];
  expectRefusal(
    await api.post('/webhooks', { url: unlisted.url, eventTypes }),
    400,
    'PLAYBUS_ALLOW_HOSTS',
  );
  const { id } = await subscribe('', { url: unlisted.url.replace('127.0.0.1', 'localhost') });
  await publish();
  const { attempts } = await lastDelivery(id, (delivery) => delivery.attempts.length > 0);
  expect(attempts[0].error).toContain('PLAYBUS_ALLOW_HOSTS');
  expect(unlisted.requests).toEqual([]);
});

it('is managed by admins, and delivers nothing once deleted', async () => {
  const body = { url: `${endpoint.url}/deleted`, eventTypes: ['kiln.*'] };
  expectRefusal(await (await newUser(api, 'ines')).api.post('/webhooks', body), 403, 'admin');
  expectRefusal(await api.post('/webhooks', { ...body, url: 'ftp://kiln.test' }), 400, 'url');
  expectRefusal(await api.post('/webhooks', { ...body, eventTypes: [] }), 400, 'eventTypes');
  expectRefusal(
    await api.post('/webhooks', { ...body, eventTypes: ['kiln*'] }),
    400,
    'eventTypes[0]',
  );
  const keyed = api.withHeaders({ 'idempotency-key': 'one' });
  const { secret, ...made } = (await keyed.post('/webhooks', body)).body;
  expect((await keyed.post('/webhooks', body)).body).toEqual({ ...made, secret });
  expect(await succeed(api.get('/webhooks'))).toEqual([made]);
  expect(await succeed(api.delete(`/webhooks/${made.id}`))).toEqual({ success: true });
  await subscribe('kept');
  await publish();
  await arrived('kept', 1);
  expect(received('deleted')).toEqual([]);
});
