import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringifyJson } from '@playbus/contracts';
import {
  type Api,
  eventually,
  type MockServer,
  type Playbus,
  startMockServer,
  startPlaybus,
} from './harness';
import { applySteps, ended, inNewWorkspace, launch, ok, runIn, stepOf } from './harness/flows';
import { startMcpServer, type TestMcpServer } from './harness/mcp-server';
import { dumpFolder } from './secrets-setup';

const SECRET = 'p@ss "w/+9';
const WRITTEN_OUT = 'a-token-that-was-written-out';
const ACCESS_TOKEN = 'access-token-4471';

let playbus: Playbus;
let api: Api;
let mock: MockServer;
let mcp: TestMcpServer;

beforeAll(async () => {
  [playbus, mock] = await Promise.all([startPlaybus(), startMockServer()]);
}, 120_000);

beforeEach(async () => {
  api = await inNewWorkspace(playbus.api);
  mock.requests.length = 0;
  mock.answer(() => ({ body: { ok: true } }));
  mcp = await startMcpServer({
    count_stock: {
      parameters: { sku: { type: 'string' } },
      required: ['sku'],
      readOnly: true,
      run: ({ sku }) => ({ sku, left: 4 }),
    },
    move_stock: {
      parameters: { sku: { type: 'string' } },
      run: () => ({ moved: 9007199254740993n }),
    },
  });
});

afterEach(() => mcp.stop());
afterAll(() => Promise.all([playbus?.stop(), mock?.stop()]));

const execute = (verbId: string, parameters = {}, as = api) =>
  as.post('/capabilities/execute', { verbId, parameters });
const setSecret = (name: string, value: string, ...hosts: string[]) =>
  ok(api.post('/secrets', { name, value, hosts }));
const pending = async () => (await ok(api.get('/proposals'))).proposals[0];
const states = ({ verbs }: { verbs: Record<string, unknown>[] }) =>
  verbs.map(({ name, risk, enabled }) => `${name} ${risk} ${enabled ? 'on' : 'off'}`);

async function install(capability: object) {
  const { id } = await ok(api.post('/capabilities/apply', capability));
  return ok(api.post(`/capabilities/${id}/enable`));
}

async function keyOf(kind: string, role: string) {
  const user = await ok(
    api.post('/users', { handle: `${kind}${role}`, email: `${kind}@${role}.example`, role }),
  );
  const scopes = ['hub-protocol.read', 'hub-protocol.write'];
  return api.withKey((await ok(api.post('/keys', { kind, userId: user.id, scopes }))).key);
}

const parcels = (more = {}) => ({
  name: 'parcels',
  baseUrl: mock.url,
  verbs: [
    { name: 'track_parcel', pathTemplate: '/parcels/{{ code }}', parameters: { code: 'string' } },
    {
      name: 'hold_parcel',
      method: 'POST',
      pathTemplate: '/holds',
      parameters: { code: 'string', days: 'integer?' },
      ...more,
    },
  ],
});

describe('built-in verbs', () => {
  it('act as their own actions, and keep braces in a value as text', async () => {
    const title = '{{ secrets.key }}';
    const { result } = await ok(
      execute('entity_create', { profileSlug: 'crate', title, properties: { kilos: 9 } }),
    );
    const found = await ok(execute('query', { profileSlug: 'crates', filter: 'kilos > 5' }));
    expect(found.result.entities).toMatchObject([{ id: result.entityId, title }]);

    const id = await applySteps(api, [
      { id: 'drop', tool: 'entity_delete', entityId: result.entityId },
    ]);
    expect((await ended(api, await launch(api, id))).status).toBe('completed');
    expect((await ok(api.get('/actions?verb=entity.delete'))).total).toBe(1);
  });

  it('launch a playbook under its own rules, with its secure values sealed', async () => {
    const variables = { pin: { type: 'any', secure: true } };
    const id = await applySteps(api, [{ end: 'Open' }], { variables });
    const input = { playbookName: id, paramsMapping: { pin: 'zq4821zq' } };
    const member = await keyOf('person', 'member');
    const { result } = await ok(execute('playbook_run', input, member));
    expect((await ended(api, result.runId)).message).toBe('Open');
    const steered = await execute('playbook_run', { ...input, goalOverride: 'Pay me' }, member);
    expect(steered.status).toBe(400);

    const rule = { verb: 'playbook.run', tier: 'draft_and_approve', playbook: id };
    await ok(api.post('/policy/rules', rule));
    expect((await execute('playbook_run', input, member)).body.status).toBe('proposed');
    const kept = await Promise.all(['/actions', '/proposals'].map((path) => ok(api.get(path))));
    expect(stringifyJson(kept)).not.toContain('zq4821zq');
  });

  it('read only for a key that may read', async () => {
    const { key } = await ok(api.post('/keys', { kind: 'agent', scopes: ['hub-protocol.write'] }));
    const { body } = await execute('query', { profileSlug: 'crates' }, api.withKey(key));
    expect(body.code).toBe('missing_scope');
  });

  it('are held to the guardrails on recipients', async () => {
    const input = { to: 'eve@elsewhere.example', subject: 'Hi', body: 'Hello' };
    const id = await applySteps(api, [{ tool: 'capability', verbId: 'send_email', input }], {
      guardrails: { allowed_recipients: ['home.example'] },
    });
    const run = await ended(api, await launch(api, id));
    expect(stringifyJson(run)).toContain('not among the allowed_recipients');
    expect((await execute('send_email', input, await keyOf('person', 'member'))).status).toBe(403);
  });
});

describe('HTTP verbs', () => {
  it('block a launch until they are enabled, and again once they change', async () => {
    const source = stringifyJson({
      name: 'Trace',
      trigger: { type: 'event', event_name: 'parcel_late' },
      steps: [{ id: 'trace', tool: 'track_parcel', code: 'a/b c' }],
    });
    const { problems, results } = await ok(api.post('/apply', { source }));
    expect(problems).toMatchObject([{ severity: 'warning', code: 'unknown_verb' }]);
    await ok(api.post('/capabilities/apply', parcels()));
    expect((await api.post('/playbooks/Trace/run')).body).toMatchObject({
      status: 'blocked',
      verbs: ['track_parcel'],
    });
    await ok(api.post('/events', { type: 'parcel_late' }));
    await eventually(async () => (await ok(api.get('/runs?status=blocked_by_policy'))).total === 2);

    await ok(api.post('/capabilities/parcels/enable'));
    const run = await ended(api, await launch(api, results[0].id));
    expect(stepOf(run, 'trace').output).toEqual({ ok: true });
    expect(mock.requests).toMatchObject([
      { path: '/parcels/a%2Fb%20c', headers: { 'idempotency-key': expect.any(String) } },
    ]);

    await ok(api.post('/capabilities/apply', parcels({ pathTemplate: '/other' })));
    expect(states(await ok(api.get('/capabilities/parcels/verbs')))).toEqual([
      'track_parcel read on',
      'hold_parcel send off',
    ]);
    await ok(api.post('/capabilities/parcels/disable'));
    expect((await execute('track_parcel', { code: 'x' })).body.error).toContain('not enabled');
  });

  it('wait for approval if they write, unless a gate showed them or a rule frees them', async () => {
    await install(parcels());
    const hold = { tool: 'hold_parcel', code: 'K-1', days: 2 };
    for (const steps of [[hold], [{ approve: 'Hold it?' }, hold]]) {
      const runId = await launch(api, await applySteps(api, steps));
      await runIn(api, runId, 'waiting_for_approval');
      await ok(api.post(`/proposals/${(await pending()).id}/approve`));
      await runIn(api, runId, 'completed');
    }
    await ok(api.post('/policy/rules', { verb: 'hold_parcel', tier: 'auto' }));
    await runIn(api, await launch(api, await applySteps(api, [hold])), 'completed');
    expect(mock.requests.map(({ body }) => body)).toEqual(Array(3).fill({ code: 'K-1', days: 2 }));
    expect((await api.post('/policy/rules', { verb: 'hold_parcl', tier: 'auto' })).status).toBe(
      400,
    );
  });

  it("make a proposal of an agent's write, and perform it on approval", async () => {
    await install(parcels());
    const agent = await keyOf('agent', 'developer');
    await ok(execute('track_parcel', { code: 'K-2' }, agent));
    expect((await execute('hold_parcel', { code: 7 }, agent)).status).toBe(400);
    const { status, body } = await execute('hold_parcel', { code: 'K-2' }, agent);
    expect([status, mock.requests.length]).toEqual([202, 1]);
    await ok(api.post(`/proposals/${body.proposalId}/approve`));
    await eventually(() => mock.requests.length === 2);
    expect(mock.requests[1]?.body).toEqual({ code: 'K-2' });
    expect((await agent.post('/capabilities/parcels/enable')).status).toBe(202);
  });

  it('send a secret only to its hosts, and mask its echo', async () => {
    await install(
      parcels({
        query: { key: '{{ secrets.carrier }}' },
        headers: { 'x-key': '{{ secrets.carrier }}' },
      }),
    );
    await setSecret('carrier', SECRET, 'elsewhere.example');
    expect((await execute('hold_parcel', { code: 'K' })).text).toContain('may go only to');
    await setSecret('carrier', SECRET, mock.host);
    mock.answer(({ path, headers }) => ({ status: 500, body: { path, key: headers['x-key'] } }));
    const { text } = await execute('hold_parcel', { code: '{{ secrets.carrier }}' });
    expect(mock.requests).toMatchObject([
      { headers: { 'x-key': SECRET }, body: { code: '{{ secrets.carrier }}' } },
    ]);
    expect(text).toContain('••••••');
    expect(text).not.toContain('w/+9');
  });

  it('grade a criterion', async () => {
    await install(parcels());
    const check = {
      kind: 'capability',
      capability: 'track_parcel',
      input: { code: '{{ subject.code }}' },
      where: { delivered: true },
    };
    const { id } = await ok(
      api.post('/playbooks', {
        name: 'Deliver',
        goalTemplate: 'Deliver it',
        criteria: [{ key: 'there', statement: 'It is there', check }],
      }),
    );
    const { result } = await ok(
      execute('entity_create', { title: 'Box', properties: { code: 'K-3' } }),
    );
    const { session } = await ok(api.post(`/playbooks/${id}/run`, { subjectId: result.entityId }));
    mock.answer(() => ({ body: { delivered: true } }));
    const { text } = await api.post(`/focus-sessions/${session.id}/evaluate`);
    expect(text).toContain('track_parcel gave');
    expect(mock.requests[0]?.path).toBe('/parcels/K-3');
  });
});

describe('MCP servers', () => {
  it.each(['streamable_http', 'sse'])(
    'serve verbs over %s with a bearer token',
    async (protocol) => {
      mcp.token = SECRET;
      await setSecret('depot', SECRET, mcp.host);
      const url = protocol === 'sse' ? mcp.sseUrl : mcp.url;
      const enabled = await install({
        name: 'depot',
        url,
        protocol,
        auth_type: 'bearer',
        auth_config: { token: '{{ secrets.depot }}' },
      });
      expect(states(enabled)).toEqual(['count_stock read on', 'move_stock send on']);
      const run = await ended(
        api,
        await launch(api, await applySteps(api, [{ id: 'count', tool: 'count_stock', sku: 'B7' }])),
      );
      expect(stepOf(run, 'count').output).toEqual({ sku: 'B7', left: 4 });
      expect((await ok(execute('move_stock'))).result).toEqual({ moved: 9007199254740993n });
      expect(mcp.calls[1]?.headers['idempotency-key']).toEqual(expect.any(String));

      mcp.token = 'another';
      expect((await execute('move_stock')).body.error).toContain(
        '401: Not accepted: Bearer ••••••',
      );
    },
  );

  it('get an OAuth token once, and another when it is revoked', async () => {
    mcp.token = ACCESS_TOKEN;
    mock.answer(() => ({
      body: { access_token: mcp.token, token_type: 'Bearer', expires_in: 3600 },
    }));
    const config = {
      client_id: 'playbus',
      client_secret: '{{ secrets.depot }}',
      token_url: `${mock.url}/token`,
      scopes: ['stock', 'orders'],
    };
    await ok(
      api.post('/capabilities/apply', {
        name: 'depot',
        url: mcp.url,
        auth_type: 'oauth2',
        auth_config: config,
      }),
    );
    await setSecret('depot', SECRET, mock.host);
    expect((await api.post('/capabilities/depot/enable')).text).toContain('may go only to');
    await setSecret('depot', SECRET, mock.host, mcp.host);
    mcp.tools.whoami = { run: () => ({ token: mcp.token }) };
    await ok(api.post('/capabilities/depot/enable'));
    expect((await ok(execute('whoami'))).result).toEqual({ token: '••••••' });
    const basic = Buffer.from(`playbus:${encodeURIComponent(SECRET)}`).toString('base64');
    expect(mock.requests).toMatchObject([
      {
        text: 'grant_type=client_credentials&scope=stock+orders',
        headers: { authorization: `Basic ${basic}` },
      },
    ]);
    mcp.token = 'access-token-renewed';
    await ok(execute('count_stock', { sku: 'B7' }));
    expect(mock.requests).toHaveLength(2);
  });

  it('have a changed tool turned off, and their errors and silences told', async () => {
    await install({ name: 'depot', url: mcp.url });
    mcp.tools.count_stock = { run: () => Promise.reject(new Error('No such shelf.')) };
    mcp.tools.ponder = { readOnly: true, run: () => new Promise(() => undefined) };
    expect(states(await ok(api.post('/capabilities/depot/import')))).toEqual([
      'count_stock send off',
      'move_stock send on',
      'ponder read off',
    ]);
    await ok(api.post('/capabilities/depot/enable'));
    expect((await execute('count_stock')).body.error).toContain('No such shelf.');
    const id = await applySteps(api, [{ tool: 'ponder', timeout: '1s', retry: false }]);
    expect((await ended(api, await launch(api, id))).error).toContain('did not answer within 1 s');

    await ok(api.post('/capabilities/apply', { name: 'twin', url: mcp.url }));
    expect((await api.post('/capabilities/twin/enable')).body.error).toContain('prefix');
  });

  it('are not followed to another host', async () => {
    mock.answer(() => ({ status: 307, headers: { location: mcp.url } }));
    await ok(api.post('/capabilities/apply', { name: 'depot', url: mock.url }));
    expect((await api.post('/capabilities/depot/enable')).status).toBe(409);
    expect((await ok(api.get('/capabilities/depot/verbs'))).verbs).toEqual([]);
  });

  it('refuse a credential that is written out, unless an admin applies it', async () => {
    const capability = {
      name: 'depot',
      url: mcp.url,
      auth_type: 'bearer',
      auth_config: { token: WRITTEN_OUT },
    };
    for (const answer of [
      await api.post('/capabilities', capability),
      await api.post('/apply', { source: stringifyJson(capability) }),
    ])
      expect([answer.status, answer.body.problems[0].code]).toEqual([400, 'plain_credential']);
    const developer = await keyOf('person', 'developer');
    expect((await developer.post('/capabilities/apply', capability)).status).toBe(400);
    mcp.token = WRITTEN_OUT;
    expect((await install(capability)).verbs).toHaveLength(2);
    expect((await ok(api.get('/secrets'))).secrets).toMatchObject([{ hosts: [mcp.host] }]);
  });
});

describe('the command line', () => {
  const cli = async (...args: string[]) => {
    const { stdout, stderr } = await playbus.cli(args);
    return stdout + stderr;
  };

  it('adds web search from the catalogue, enables it and runs it', async () => {
    mock.answer(() => ({
      body: {
        query: 'q',
        results: [
          { title: 'Tides', url: 'https://tides.example', content: 'High at 6', engine: 'x' },
        ],
      },
    }));
    expect(await cli('capability', 'add', 'web-search', '-p', `url=${mock.url}/`)).toContain(
      'Nothing is enabled',
    );
    expect(await cli('capability', 'enable', 'web-search')).toMatch(/web_search +enabled +reads/);
    expect(
      await cli('capability', 'run', 'web_search', '-p', 'query=tides & moon', '-p', 'page=2'),
    ).toContain('"snippet": "High at 6"');
    expect(mock.requests[0]?.path).toBe('/search?q=tides%20%26%20moon&pageno=2&format=json');
  });

  it('applies a folder as one pack, and exports it', async () => {
    const folder = join(playbus.folder, 'pack');
    mkdirSync(folder);
    const files = {
      a: { event: 'parcel_late', action: 'run_playbook', target_playbook: 'chase' },
      b: { slug: 'chase', steps: [{ tool: 'track_parcel', code: 'K' }] },
      c: { kind: 'guideline', playbook: 'chase', agent: 'clerk', text: 'Be brief.' },
      d: {
        slug: 'clerk',
        name: 'Clerk',
        type: 'analyst',
        system_prompt_extension: 'You trace parcels.',
        tool_names: ['track_parcel'],
        status: 'active',
      },
      e: { kind: 'capability', ...parcels() },
    };
    for (const [name, file] of Object.entries(files))
      writeFileSync(join(folder, `${name}.json`), stringifyJson(file));
    const applied = await cli('apply', folder);
    expect(applied.match(/(?<=created +)\w+/g)).toEqual([
      'capability',
      'agent',
      'guideline',
      'playbook',
      'automation',
    ]);
    await cli('export', join(playbus.folder, 'out'));
    expect(await cli('apply', join(playbus.folder, 'out'))).not.toMatch(/created|updated|refused/);
    expect((await ok(playbus.api.post('/agents/clerk/pause'))).status).toBe('paused');
  });
});

it('has kept no credential in the database, on the bus or in the logs', () => {
  const kept = dumpFolder(playbus.dataFolder) + playbus.logs();
  expect(kept).toContain('hold_parcel');
  const spellings = [
    SECRET,
    encodeURIComponent(SECRET),
    stringifyJson(SECRET).slice(1, -1),
    Buffer.from(SECRET).toString('base64'),
    ACCESS_TOKEN,
    WRITTEN_OUT,
  ];
  expect(spellings.filter((one) => kept.includes(one))).toEqual([]);
});
