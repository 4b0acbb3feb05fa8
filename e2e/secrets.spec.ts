import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { connectNats } from '@playbus/bus';
import { MASK } from '@playbus/contracts';
import {
  type MockServer,
  type Playbus,
  startMockServer,
  startPlaybus,
  startServers,
  type TestServers,
} from './harness';
import { ended, graph, inNewWorkspace, ok, output, runIn, stepOf } from './harness/flows';
import { dumpDatabase, dumpFolder, fetched, startSteps } from './secrets-setup';

const SECRET = 'p@ss "w/+9';
const USE = '{{ secrets.key }}';
const base64 = (text) => Buffer.from(text).toString('base64');

let servers: TestServers;
let playbus: Playbus;
let mock: MockServer;
let other: MockServer;
let nats;
let api;
let traffic = '';

beforeAll(async () => {
  [servers, mock, other] = await Promise.all([
    startServers(),
    startMockServer(),
    startMockServer(),
  ]);
  nats = await connectNats(servers.natsUrl, 'listener');
  nats.subscribe('>', { callback: (_error, message) => (traffic += message.string()) });
  playbus = await startPlaybus({
    env: {
      PLAYBUS_DATABASE_URL: servers.databaseUrl,
      PLAYBUS_NATS_URL: servers.natsUrl,
      PLAYBUS_LOG_LEVEL: 'debug',
    },
  });
  api = playbus.api;
  await ok(
    api
      .withHeaders({ 'idempotency-key': 'first' })
      .post('/secrets', { name: 'key', value: SECRET, hosts: [mock.host] }),
  );
});

beforeEach(() => {
  mock.requests.length = 0;
  mock.answer(() => ({ body: { ok: true } }));
});

afterAll(async () => {
  await Promise.all([playbus?.stop(), nats?.close(), mock?.stop(), other?.stop()]);
  await servers?.stop();
});

describe('managing secrets', () => {
  it('sets, lists and removes one from the command line, and erases each value that is replaced', async () => {
    const set = (input) =>
      playbus.cli(['secret', 'set', 'crm-token', '--host', `${mock.host},*.CRM.example`], {
        input,
      });
    const send = () =>
      fetched(api, { url: mock.url, headers: { 'x-token': '{{ secrets.crm-token }}' } });
    expect(await set('first value\n')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('*.crm.example'),
    });
    await send();
    await set('\uFEFFsecond value\r\n');
    await send();
    expect(mock.requests.map(({ headers }) => headers['x-token'])).toEqual([
      'first value',
      'second value',
    ]);

    const { secrets } = JSON.parse((await playbus.cli(['secret', 'list', '--json'])).stdout);
    expect(Object.keys(secrets[0])).toEqual(['id', 'name', 'hosts', 'createdAt', 'updatedAt']);
    const values = async () =>
      (await dumpDatabase(servers.databaseUrl))
        .split('\n')
        .filter(
          (row) => row.startsWith('definitions.secret_values') && row.includes(secrets[0].id),
        );
    expect(await values()).toHaveLength(1);
    expect((await playbus.cli(['secret', 'remove', 'crm-token'])).code).toBe(0);
    expect(await values()).toEqual([]);
    expect((await playbus.cli(['secret', 'remove', 'crm-token'])).code).toBe(1);
    expect((await send()).error).toContain('There is no secret "crm-token"');
  });

  it('does not bring back an old value when its request is repeated', async () => {
    const set = (key, value) =>
      api
        .withHeaders({ 'idempotency-key': key })
        .post('/secrets', { name: 'turn', value, hosts: [mock.host] });
    const first = await ok(set('a', 'older'));
    await ok(set('b', 'newer'));
    expect(await ok(set('a', 'older'))).toEqual(first);
    expect((await set('a', 'third')).status).toBe(409);
    await fetched(api, { url: `${mock.url}/{{ secrets.turn }}` });
    expect(mock.requests[0].path).toBe('/newer');
  });

  it.each([
    { name: 'two words' },
    { value: ' a ' },
    { value: 12345 },
    { hosts: [] },
    { hosts: ['*'] },
    { hosts: ['https://a.example/'] },
  ])('refuses %j', async (wrong) => {
    const answer = await api.post('/secrets', {
      name: 'n',
      value: SECRET,
      hosts: ['a.example'],
      ...wrong,
    });
    expect(answer).toMatchObject({
      status: 400,
      body: { problems: [{ path: Object.keys(wrong)[0] }] },
    });
    expect(answer.text).not.toContain('p@ss');
  });

  it('is closed to agents, and to other workspaces', async () => {
    const { key } = await ok(api.post('/keys', { kind: 'agent', scopes: ['admin'] }));
    const agent = api.withKey(key);
    expect(
      (await agent.post('/secrets', { name: 'key', value: 'mine', hosts: [other.host] })).status,
    ).toBe(403);
    expect((await agent.delete('/secrets/key')).status).toBe(403);
    const stranger = await inNewWorkspace(api);
    expect((await ok(stranger.get('/secrets'))).secrets).toEqual([]);
    expect((await fetched(stranger, { url: `${mock.url}/${USE}` })).error).toContain(
      'no secret "key"',
    );
  });
});

describe('sending a secret', () => {
  it('escapes it for the URL and a header, and shows a mask', async () => {
    const run = await fetched(api, {
      url: `${mock.url}/a/${USE}?k=${USE}&n=1`,
      headers: { Authorization: `Bearer ${USE}` },
    });
    const encoded = encodeURIComponent(SECRET);
    expect(mock.requests).toMatchObject([
      { path: `/a/${encoded}?k=${encoded}&n=1`, headers: { authorization: `Bearer ${SECRET}` } },
    ]);
    const shown = {
      url: `${mock.url}/a/${MASK}?k=${MASK}&n=1`,
      headers: { authorization: `Bearer ${MASK}` },
    };
    expect(stepOf(run, 'call').input).toEqual(shown);
    expect((await ok(api.get(`/actions?runId=${run.id}`))).actions).toMatchObject([
      { args: shown },
    ]);
  });

  const FORM = 'application/x-www-form-urlencoded';
  const asJson = JSON.stringify({ k: SECRET });
  it.each([
    [undefined, { k: USE }, asJson],
    [undefined, `{"k":"${USE}"}`, asJson],
    [undefined, `{"k":${USE}}`, asJson],
    [undefined, USE, SECRET],
    ['text/plain', `k: ${USE}`, `k: ${SECRET}`],
    ['text/xml', `<a k="${USE}"/>`, '<a k="p@ss &#34;w/+9"/>'],
    [FORM, `k=${USE}`, `k=${encodeURIComponent(SECRET)}`],
    [FORM, { k: USE }, `k=${encodeURIComponent(SECRET)}`],
    [FORM, { j: { k: USE } }, `j=${encodeURIComponent(asJson)}`],
  ])('escapes it in a body of the type %s, written as %j', async (type, body, sent) => {
    await fetched(api, {
      method: 'POST',
      url: mock.url,
      headers: type && { 'content-type': type },
      body,
    });
    expect(mock.requests.map(({ text }) => text)).toEqual([sent]);
  });

  it('takes a whole URL from a secret, in a webhook', async () => {
    await ok(
      api.post('/secrets', {
        name: 'hook',
        value: `${mock.url}/hooks/w1/tulip?v=2`,
        hosts: [mock.host],
      }),
    );
    const run = await ended(
      api,
      await startSteps(api, [
        output('post', 'webhook', { url: '{{ secrets.hook }}', body: { text: 'Hello' } }),
      ]),
    );
    expect(mock.requests).toMatchObject([{ path: '/hooks/w1/tulip?v=2', body: { text: 'Hello' } }]);
    expect(stepOf(run, 'post').output).toMatchObject({ status: 'sent', url: MASK });
  });

  it("reads Synap's vault:// in a header, and sends several secrets for each record", async () => {
    await ok(api.post('/secrets', { name: '7f-user', value: 'robin', hosts: [mock.host] }));
    for (const title of ['a', 'vault://key'])
      await ok(api.post('/entities', { profileSlug: 'crate', title }));
    const headers = { login: `vault://7f/user:${USE}`, crate: '{{ crate.title }}' };
    const steps = [
      { tool: 'query_collection', collection: 'crates' },
      { tool: 'fetch', url: mock.url, headers },
    ];
    const { results } = await ok(
      api.post('/apply', { source: JSON.stringify({ name: 'Crates', steps }) }),
    );
    await ended(api, (await ok(api.post(`/playbooks/${results[0].id}/run`))).run.id);
    expect(mock.requests.map(({ headers }) => `${headers.crate} ${headers.login}`).sort()).toEqual([
      `a robin:${SECRET}`,
      `vault://key robin:${SECRET}`,
    ]);
  });

  it('leaves alone data that looks like a placeholder, a mask or a marker', async () => {
    const title = `{{secrets.key}} $& $$5 ${MASK} Qsecret0n0"Z Qsecret1n0"Z ••`;
    const body = {
      title: '{{ trigger.payload.title }}',
      both: `{{ trigger.payload.title }}${USE}`,
    };
    const run = await fetched(api, { method: 'POST', url: mock.url, body }, { title });
    expect(mock.requests[0].body).toEqual({ title, both: title + SECRET });
    expect(stepOf(run, 'call').input.body).toEqual({ data: { title, both: title + MASK } });
  });

  it('shows a mask in a proposal, and sends the value once that is edited and approved', async () => {
    const fields = {
      method: 'POST',
      url: '{{ trigger.payload.url }}',
      body: { note: 'a', k: USE },
    };
    const runId = await startSteps(api, [['call', 'call_external', fields]], { url: mock.url });
    await runIn(api, runId, 'waiting_for_approval');
    const [{ id, action }] = (await ok(api.get('/proposals'))).proposals;
    expect(action.args.body).toBe(`{"note":"a","k":"${MASK}"}`);
    const secrets = [{ name: 'key', part: 'url', at: 0, escapes: [] }];
    expect((await api.post(`/proposals/${id}/approve`, { args: { secrets } })).status).toBe(400);
    await ok(
      api.post(`/proposals/${id}/approve`, { args: { body: `{"note":"edited","k":"${MASK}"}` } }),
    );
    await ended(api, runId);
    expect(mock.requests.map(({ body }) => body)).toEqual([{ note: 'edited', k: SECRET }]);
  });

  it('goes to no other host, whether the step or a redirect names it', async () => {
    const refusal = `The secret "key" may go only to ${mock.host}, but this call leads to ${other.host}.`;
    expect((await fetched(api, { url: `${other.url}/?k=${USE}` })).error).toContain(refusal);
    mock.answer(({ path }) => ({
      status: 307,
      headers: { location: path === '/' ? '/next' : other.url },
    }));
    expect(
      (await fetched(api, { method: 'POST', url: mock.url, body: { k: USE } })).error,
    ).toContain(refusal);
    expect(mock.requests.map(({ path }) => path)).toEqual(['/', '/next']);
    expect(other.requests).toEqual([]);
  });
});

describe('saving', () => {
  const save = (type, data) =>
    api.post('/automations/create', {
      name: crypto.randomUUID(),
      status: 'active',
      triggerType: 'manual',
      flowDefinition: graph([['step', type, data]]),
    });

  it('refuses a secret in a message template', async () => {
    const source = JSON.stringify({ kind: 'template', name: 'Note', subject: 'Hi', body: USE });
    expect((await api.post('/validate', { source })).body.problems).toMatchObject([
      { code: 'misplaced_secret' },
    ]);
  });

  it('warns of a secret that is not set', async () => {
    expect(
      (await ok(save('fetch', { url: `${mock.url}/{{ secrets.kee }}` }))).problems,
    ).toMatchObject([{ severity: 'warning', code: 'unknown_secret', hint: 'Did you mean "key"?' }]);
  });

  it.each([
    ['output', { outputType: 'notification', config: { title: 'Hi', body: USE } }],
    ['condition', { expression: 'secrets.key = "guess"' }],
    ['fetch', { url: 'https://a.example/{{ secrets.key | uppercase }}' }],
    ['fetch', { url: 'https://a.example/{{ secrets }}' }],
    ['fetch', { url: 'https://a.example/{{ secrets.key.length }}' }],
    ['fetch', { url: `https://${USE}.a.example/` }],
    ['fetch', { url: 'https://a.example/', method: USE }],
  ])('refuses a secret in %s %j', async (type, data) => {
    expect((await save(type, data)).body.problems).toMatchObject([
      { severity: 'error', code: 'misplaced_secret' },
    ]);
  });
});

describe('a server that repeats the secret', () => {
  const copies = [
    SECRET,
    encodeURIComponent(SECRET),
    new URLSearchParams({ k: SECRET }).toString(),
    JSON.stringify(SECRET),
    ...['', 'u', 'u:'].map((lead) => base64(lead + SECRET)),
  ];
  const request = () => ({ url: `${mock.url}/?k=${USE}`, headers: { 'x-key': USE } });
  const json = { 'content-type': 'application/json' };

  it('is masked in an answer', async () => {
    mock.answer(() => ({
      headers: { 'x-seen': copies.join(' | ') },
      body: { copies, [SECRET]: 1, n: 7 },
    }));
    const { headers, body } = stepOf(await fetched(api, request()), 'call').output;
    const masked = copies.map(() => expect.stringContaining(MASK));
    expect(body).toEqual({ copies: masked, [MASK]: 1, n: 7 });
    expect(headers['x-seen'].split(' | ')).toEqual(masked);
  });

  it.each([
    [
      'a 500',
      ({ path, headers }) => ({ status: 500, body: { path, key: headers['x-key'], copies } }),
      `"key":"${MASK}"`,
    ],
    ['the end of an excerpt', () => ({ status: 400, body: '.'.repeat(294) + SECRET }), `..${MASK}`],
    [
      'broken JSON',
      () => ({ headers: json, body: `${SECRET} is not welcome on this server` }),
      'it is not JSON',
    ],
    [
      'a redirect',
      () => ({ status: 302, headers: { location: `ftp:${'.'.repeat(190)}${SECRET}` } }),
      `..${MASK}`,
    ],
    [
      'a packed error',
      (_, response) =>
        void response.writeHead(403, { 'content-encoding': 'gzip' }).end(gzipSync(`No: ${SECRET}`)),
      `No: ${MASK}`,
    ],
  ])('is masked in %s', async (_, answer, shown) => {
    mock.answer(answer);
    expect(await fetched(api, request())).toMatchObject({
      status: 'failed',
      error: expect.stringContaining(shown),
    });
  });

  it('has left no copy in the database, on the bus, in the logs or in the API', async () => {
    mock.answer(({ path, headers }) => ({ status: 500, body: { path, headers, copies } }));
    await fetched(api, request());
    expect(mock.requests[0].headers['x-key']).toBe(SECRET);

    const { runs } = await ok(api.get('/runs?limit=500'));
    const paths = [
      '/secrets',
      '/proposals?status=all',
      '/actions?limit=500',
      '/events?limit=500',
      '/automations?limit=500',
      '/notifications',
      ...runs.map(({ id }) => `/runs/${id}`),
    ];
    const answers = await Promise.all(paths.map((path) => ok(api.get(path))));
    const database = await dumpDatabase(servers.databaseUrl);
    const places = {
      database,
      traffic,
      answers: JSON.stringify(answers),
      logs: playbus.logs() + readFileSync(join(servers.folder, 'postgres.log'), 'utf8'),
      nats: dumpFolder(join(servers.folder, 'nats')),
      journal: dumpFolder(join(servers.folder, 'postgres', 'data', 'pg_wal')),
    };
    const setting = JSON.stringify([
      'POST',
      '/api/hub/secrets',
      { name: 'key', value: SECRET, hosts: [mock.host] },
    ]);
    const forms = [
      // Either half, so that no escape in the middle can hide a copy.
      'p@ss',
      'p%40ss',
      'w/+9',
      'w%2F%2B9',
      ...['', 'u', 'u:'].map((lead) => base64(lead + SECRET).slice(4, 12)),
      Buffer.from(SECRET).toString('hex'),
      ...[SECRET, setting].flatMap((text) =>
        (['hex', 'base64'] as const).map((as) => createHash('sha256').update(text).digest(as)),
      ),
    ];
    for (const [place, text] of Object.entries(places)) {
      expect({
        place,
        empty: text === '',
        found: forms.filter((form) => text.includes(form)),
      }).toEqual({ place, empty: false, found: [] });
    }
    expect(database).toContain(`answered 500`);

    const sealed = [...database.matchAll(/"sealed":"([^"]+)"/g)].map(([, value]) => value);
    expect(sealed).not.toEqual([]);
    for (const value of sealed) {
      expect(database.split(value)).toHaveLength(2);
      expect(places.answers + places.logs + places.nats).not.toContain(value);
    }
  });
});
