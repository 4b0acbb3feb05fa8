import { createHmac } from 'node:crypto';
import { connect } from 'nats';
import {
  eventually,
  type MockServer,
  type Playbus,
  startMockServer,
  startPlaybus,
} from './harness';
import { automate, ended, endedRuns, graph, ok, output } from './harness/flows';
import { natsHeaders } from './harness/inlet';

const TOKEN = 'a-token-for-the-scraper';
const SECRET = 'marzipan-7731';
const PRIVATE = 'Ottoline';

let playbus: Playbus;
let collector: MockServer;
let shop: MockServer;

interface Seen {
  service: string;
  name: string;
  traceId: string;
  spanId: string;
  parentSpanId?: string;
  status: { code: number };
}

/** The collector speaks OTLP over HTTP, in its JSON encoding. */
function spans(): Seen[] {
  return collector.requests.flatMap(({ text }) =>
    JSON.parse(text).resourceSpans.flatMap(({ resource, scopeSpans }: Record<string, never>) => {
      const { attributes } = resource as { attributes: { key: string; value: never }[] };
      const { stringValue: service } = attributes.find(({ key }) => key === 'service.name')!.value;
      return (scopeSpans as { spans: Seen[] }[]).flatMap((scope) =>
        scope.spans.map((span) => ({ ...span, service })),
      );
    }),
  );
}

/** From the caller's span down to the one that a `traceparent` names. */
function lineage(traceparent: unknown, root: string): Promise<string[]> {
  const [, traceId, last] = String(traceparent).split('-');
  return eventually(() => {
    const names: string[] = [];
    for (let id = last; id !== root;) {
      const span = spans().find((one) => one.traceId === traceId && one.spanId === id);
      if (!span) throw new Error(`No span ${id} above ${names.join(', ')}`);
      names.unshift(`${span.service.replace('playbus-', '')}: ${span.name}`);
      id = span.parentSpanId;
    }
    return names;
  });
}

function caller(digit: string, flags = '01') {
  const [traceId, spanId] = [digit.repeat(32), digit.repeat(16)];
  const api = playbus.api.withHeaders({ traceparent: `00-${traceId}-${spanId}-${flags}` });
  return { traceId, spanId, api };
}

function callTo(path: string) {
  return eventually(() => shop.requests.find((request) => request.path.startsWith(path)) ?? false);
}

beforeAll(async () => {
  collector = await startMockServer(() => ({ body: {} }));
  shop = await startMockServer(({ path }) => ({
    status: path.startsWith('/refuse') ? 422 : 200,
    body: { customer: PRIVATE },
  }));
  playbus = await startPlaybus({
    separate: true,
    env: {
      OTEL_EXPORTER_OTLP_ENDPOINT: `${collector.url}/`,
      OTEL_BSP_SCHEDULE_DELAY: '50',
      PLAYBUS_METRICS_TOKEN: TOKEN,
    },
  });
  await ok(playbus.api.post('/secrets', { name: 'till', value: SECRET, hosts: [shop.host] }));
});

afterAll(async () => {
  await playbus?.stop();
  await Promise.all([collector.stop(), shop.stop()]);
});

it("follows a caller's trace across processes and a wait, to the outside call", async () => {
  const url = `${shop.url}/order?for={{ trigger.payload.data.name }}`;
  const flow = graph([
    ['rest', 'delay', { duration: '1s' }],
    ['order', 'fetch', { url, headers: { 'x-key': '{{ secrets.till }}' } }],
  ]);
  await automate(playbus.api, flow, { eventPattern: 'cake.ordered' });
  const { api, traceId, spanId } = caller('a');
  await ok(api.post('/events', { type: 'cake.ordered', data: { name: PRIVATE } }));

  const { headers, path } = (await callTo('/order')) as MockServer['requests'][0];
  expect([path, headers['x-key']]).toEqual([`/order?for=${PRIVATE}`, SECRET]);
  expect(headers.traceparent).toContain(traceId);
  expect(await lineage(headers.traceparent, spanId)).toEqual([
    'gateway: POST /api/hub/events',
    'gateway: log append',
    'triggering: trigger fire',
    'execution: run automation',
    'execution: step http.request',
    'execution: GET',
  ]);
  await eventually(() => spans().some((one) => one.traceId === traceId && one.name === 'run end'));
  expect(new Set(collector.requests.map((one) => one.path))).toEqual(new Set(['/v1/traces']));
});

it('follows a start by hand through a write into the run that it sets off', async () => {
  const refused = graph([['tell', 'fetch', { url: `${shop.url}/refuse/${PRIVATE}` }]]);
  const second = await automate(playbus.api, refused, { eventPattern: 'entity.create.completed' });
  const write = output('note', 'entity_create', { profileSlug: 'note', title: PRIVATE });
  const first = await automate(playbus.api, graph([write]));
  const { api, traceId, spanId } = caller('b');
  await ended(playbus.api, (await ok(api.post(`/automations/${first.id}/trigger`))).runId);
  await endedRuns(playbus.api, second.id, 1);

  const { headers } = (await callTo('/refuse')) as MockServer['requests'][0];
  expect(await lineage(headers.traceparent, spanId)).toEqual([
    'gateway: POST /api/hub/automations/:id/trigger',
    'execution: run automation',
    'execution: step entity.create',
    'entities: log append',
    'triggering: trigger fire',
    'execution: run automation',
    'execution: step http.request',
    'execution: GET',
  ]);
  await eventually(() => {
    const failed = spans().filter((one) => one.traceId === traceId && one.status.code === 2);
    expect(failed.map(({ name }) => name).sort()).toEqual(['GET', 'run end', 'step http.request']);
  });
});

it('passes on a trace that is not sampled, and starts afresh from a malformed one', async () => {
  const url = `${shop.url}/{{ trigger.payload.data.path }}`;
  await automate(playbus.api, graph([['ping', 'fetch', { url }]]), { eventPattern: 'oven.hot' });
  const publish = async (api: Playbus['api'], path: string) => {
    await ok(api.post('/events', { type: 'oven.hot', data: { path } }));
    return ((await callTo(`/${path}`)) as MockServer['requests'][0]).headers.traceparent;
  };
  const { api, traceId } = caller('c', '00');
  expect(await publish(api, 'quiet')).toMatch(new RegExp(`^00-${traceId}-\\w{16}-00$`));
  const fresh = await publish(playbus.api.withHeaders({ traceparent: PRIVATE }), 'fresh');
  expect(await lineage(fresh, undefined as never)).toHaveLength(6);
  expect(spans().filter((span) => span.traceId === traceId)).toEqual([]);
});

it('continues the trace of a webhook, and of a message to an inlet', async () => {
  const appendIn = (traceId: string) =>
    eventually(() => {
      const { spanId } = spans().find(
        (one) => one.traceId === traceId && one.name === 'log append',
      )!;
      return `00-${traceId}-${spanId}-01`;
    });
  const hook = caller('d');
  const source = await ok(playbus.api.post('/webhook-sources', { name: 'till', scheme: 'hmac' }));
  const signature = createHmac('sha256', source.secret).update('{}').digest('hex');
  const path = `/api/webhooks/inbound/${source.id}`;
  await ok(hook.api.raw('POST', path, '{}', { 'x-synap-signature': signature }));
  expect(await lineage(await appendIn(hook.traceId), hook.spanId)).toEqual([
    'gateway: POST /api/webhooks/inbound/:id',
    'gateway: log append',
  ]);

  const { traceId, spanId } = caller('e');
  const { subjectPrefix } = await ok(playbus.api.post('/publishers'));
  const { host: servers, username: user, password: pass } = new URL(playbus.servers!.natsUrl);
  const nats = await connect({ servers, user, pass });
  const headers = natsHeaders({ traceparent: `00-${traceId}-${spanId}-01` });
  await eventually(() => nats.jetstream().publish(`${subjectPrefix}van.left`, '{}', { headers }));
  await nats.close();
  expect(await lineage(await appendIn(traceId), spanId)).toEqual([
    'gateway: inlet message',
    'gateway: log append',
  ]);
});

it("puts no users' data, secret or key in a span", () => {
  const sent = collector.requests.map(({ text }) => text).join();
  expect(sent).toContain('playbus.run.id');
  for (const word of [PRIVATE, SECRET, playbus.adminKey, shop.host, 'cake.ordered'])
    expect(sent).not.toContain(word);
});

it('serves each service its own metrics, for the token', async () => {
  const output = playbus.processes.get('execution')!.output();
  const { url } = JSON.parse(/^\{"status":.*/m.exec(output)![0]);
  const scrape = (key: string) =>
    fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${key}` } });
  expect((await scrape(playbus.adminKey)).status).toBe(401);
  const text = await (await scrape(TOKEN)).text();
  expect(text).toContain('playbus_runs_finished_total{status="failed"} 1');
  expect(text).not.toContain('playbus_approvals_waiting');
  expect((await playbus.api.withKey(TOKEN).get('/runs')).status).toBe(401);
});

it('goes on working when the collector refuses spans, and says so', async () => {
  collector.answer(() => ({ status: 400 }));
  const { id } = await automate(playbus.api, graph([['ping', 'fetch', { url: shop.url }]]));
  const { runId } = await ok(playbus.api.post(`/automations/${id}/trigger`));
  expect((await ended(playbus.api, runId)).status).toBe('completed');
  await eventually(() => expect(playbus.logs()).toContain('Spans could not be sent'));
});

it('names a service that is down, in the metrics and to the doctor', async () => {
  const triggering = playbus.processes.get('triggering')!;
  process.kill(triggering.pid, 'SIGKILL');
  await triggering.exited;
  await ok(playbus.api.post('/events', { type: 'oven.cold' }));
  await eventually(async () => {
    const { text } = await playbus.api.withKey(TOKEN).get('/metrics');
    expect(text).toContain('playbus_service_up{service="triggering"} 0');
    expect(text).toMatch(/playbus_consumer_lag_events\{consumer="triggering"\} [1-9]/);
  });
  const { code, stdout } = await playbus.cli(['doctor']);
  expect([code, stdout]).toEqual([
    1,
    expect.stringMatching(/fault +services +No answer from triggering\./),
  ]);
});
