import { CloudEvent, emitterFor, HTTP, httpTransport, type Message, Mode } from 'cloudevents';
import { type Api, eventually, type Playbus, startPlaybus } from './harness';
import { automate, endedRuns, graph, inNewWorkspace, ok } from './harness/flows';
import { connectAs, logged, natsHeaders } from './harness/inlet';

let playbus: Playbus;
let api: Api;

beforeAll(async () => {
  playbus = await startPlaybus({ env: { PLAYBUS_MAX_EVENT_BYTES: '5000' } });
});
beforeEach(async () => {
  api = await inNewWorkspace(playbus.api);
});
afterAll(() => playbus?.stop());

const BASE = { specversion: '1.0', id: 'k-1', source: '/kilns/2', type: 'kiln.fired' };
const HEADERS = Object.fromEntries(
  Object.entries(BASE).map(([name, value]) => [`ce-${name}`, value]),
);
const STRUCTURED = { 'content-type': 'application/cloudevents+json' };
const BATCH = { 'content-type': 'Application/CloudEvents-Batch+JSON; charset=utf-8' };

const fired = (more: object = {}) =>
  new CloudEvent<any>({ ...BASE, data: { degrees: 600 }, ...more });
const post = ({ headers, body }: Message) =>
  api.raw('POST', '/events', body as string, headers as Record<string, string>);
const postJson = (body: unknown, headers = STRUCTURED) =>
  post({ headers, body: JSON.stringify(body) });

it("starts runs for what the package's own emitter sends, in both modes", async () => {
  const flow = graph([
    [
      'half',
      'compute',
      { operation: 'divide', left: '{{trigger.payload.data.degrees}}', right: 2 },
    ],
  ]);
  const { id } = await automate(api, flow, { eventPattern: 'kiln.*' });
  const { key } = await ok(api.post('/keys', { kind: 'service', scopes: ['events.publish'] }));
  for (const mode of [Mode.BINARY, Mode.STRUCTURED]) {
    const emit = emitterFor(httpTransport(`${playbus.url}/api/hub/events`), { mode });
    const event = fired({ id: mode, subject: 'load-9', shift: 'night' });
    await emit(event, { headers: { authorization: `Bearer ${key}` } });
  }
  const runs = await endedRuns(api, id, 2);
  expect(runs.map((run) => run.steps.at(-1).output.result)).toEqual([300, 300]);
  expect(await logged(api, 'kiln.fired', 2)).toMatchObject([
    { id: '/kilns/2#binary', subjectId: 'load-9' },
    { id: '/kilns/2#structured', subjectId: 'load-9' },
  ]);
  expect((await api.get(`/events/${encodeURIComponent('/kilns/2#binary')}/decisions`)).status).toBe(
    200,
  );
});

it('knows an event by its source and id together, in every mode', async () => {
  await ok(post(HTTP.binary(fired())));
  const long = `/${'s'.repeat(300)}`;
  const { status, body } = await postJson(
    [
      fired(),
      fired({ source: '/kilns/3' }),
      fired({ source: '/a#b', id: 'c' }),
      fired({ source: '/a', id: 'b#c' }),
      fired({ source: long }),
      fired({ source: long }),
    ],
    BATCH,
  );
  expect(status).toBe(202);
  expect(body.events.map(({ duplicate }: any) => duplicate)).toEqual([
    true,
    false,
    false,
    false,
    false,
    true,
  ]);
  expect((await api.post('/events', BASE)).body.events[0].duplicate).toBe(true);
  expect((await postJson([], BATCH)).body).toEqual({ events: [] });
});

it.each<[string, string, string | Buffer, object]>([
  [
    'an object',
    'application/vnd.kiln+json',
    '{"workspaceId":"theirs","n":9007199254740993}',
    { workspaceId: 'theirs', n: 9007199254740993n },
  ],
  ['a list', 'application/json', '[1,2]', { value: [1, 2] }],
  ['text', 'text/plain; charset=iso-8859-1', Buffer.from('600 °C', 'latin1'), { value: '600 °C' }],
  ['bytes', 'application/octet-stream', Buffer.of(0, 255), { base64: 'AP8=' }],
  ['nothing', 'application/json', '', {}],
])('takes %s as data', async (_, type, body, data) => {
  await ok(post({ headers: { ...HEADERS, 'content-type': type }, body }));
  await ok(
    postJson({
      ...BASE,
      id: 'k-2',
      datacontenttype: type,
      data_base64: Buffer.from(body).toString('base64'),
    }),
  );
  expect((await logged(api, 'kiln.fired', 2)).map((event) => event.data)).toEqual([data, data]);
});

it('decodes headers, and takes null as unset', async () => {
  await ok(
    api.raw('POST', '/events', undefined, { ...HEADERS, 'ce-subject': '"caf%c3%A9 \\"9\\" 100%"' }),
  );
  await ok(postJson({ ...BASE, id: 'k-2', subject: null, time: null, data: null }));
  expect((await logged(api, 'kiln.fired', 2)).map(({ subjectId }) => subjectId)).toEqual([
    'café "9" 100%',
    null,
  ]);
});

it.each<[object, RegExp]>([
  [{ source: undefined }, /"source" is required/],
  [{ specversion: undefined }, /"specversion" is required/],
  [{ specversion: '0.3' }, /must be "1.0"/],
  [{ id: 7 }, /"id" must be text/],
  [{ time: 'noon' }, /"time" must be a time/],
  [{ Shift: 'night' }, /lower-case/],
  [{ shift: {} }, /text, a number or a boolean/],
  [{ data: 1, data_base64: 'AA==' }, /cannot stand beside/],
  [{ data_base64: '???' }, /must be base64/],
  [{ type: 'http.request.completed' }, /Playbus's own/],
])('refuses %j, and the batch with it', async (change, reason) => {
  const { status, body } = await postJson([BASE, { ...BASE, ...change }], BATCH);
  expect([status, body.error]).toEqual([400, expect.stringMatching(reason)]);
  expect(body.problems[0].path).toMatch(/^\[1\]\./);
  await logged(api, 'kiln.fired', 0);
});

it.each<[object, string, number, RegExp]>([
  [HEADERS, '{', 400, /not JSON/],
  [{ ...HEADERS, 'ce-subject': '%C0%A0' }, '{}', 400, /not UTF-8/],
  [{ 'ce-id': 'k-1' }, '{}', 400, /"specversion" is required/],
  [HEADERS, `"${'x'.repeat(5000)}"`, 413, /PLAYBUS_MAX_EVENT_BYTES/],
  [STRUCTURED, '[]', 400, /cloudevents-batch/],
  [STRUCTURED, '', 400, /JSON object is expected/],
  [{ 'content-type': 'application/cloudevents+avro' }, 'x', 400, /only JSON/],
])('refuses the message %#', async (headers, body, status, reason) => {
  const answer = await post({ headers: headers as Message['headers'], body });
  expect([answer.status, answer.body.error]).toEqual([status, expect.stringMatching(reason)]);
});

it('takes both modes over NATS, with the same identity', async () => {
  const issued = await ok(api.post('/publishers'));
  const connection = await connectAs(issued);
  const send = ({ headers, body }: Message) =>
    connection.jetstream().publish(`${issued.subjectPrefix}kiln.fired`, body as string, {
      headers: natsHeaders(headers),
    });
  try {
    await ok(post(HTTP.structured(fired())));
    await send(HTTP.binary(fired()));
    await send(HTTP.binary(fired({ id: 'binary' })));
    await send(HTTP.structured(fired({ id: 'structured' })));
    await send({ headers: {}, body: fired({ id: 'bare' }).toString() });
    await send({
      headers: { ...HEADERS, 'ce-id': 'text', 'CE-DataContentType': 'text/plain' },
      body: '12',
    });
    await send({ headers: {}, body: JSON.stringify({ ...BASE, source: '' }) });
  } finally {
    await connection.close();
  }
  const events = await logged(api, 'kiln.fired', 5);
  expect(events.map(({ id, data }) => [id, data])).toEqual([
    ...['k-1', 'binary', 'structured', 'bare'].map((id) => [`/kilns/2#${id}`, { degrees: 600 }]),
    ['/kilns/2#text', { value: '12' }],
  ]);
  const error = await eventually(
    async () => (await ok(api.get('/dead-letters'))).deadLetters[0].error,
  );
  expect(error).toMatch(/"source" must be text/);
});
