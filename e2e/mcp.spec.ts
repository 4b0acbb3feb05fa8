import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { parseJson } from '@playbus/contracts';
import Ajv from 'ajv';
import { CHECKOUT, eventually, type Playbus, startPlaybus } from './harness';
import { ended, graph, ok, output } from './harness/flows';

const READ = 'hub-protocol.read';
const WRITE = 'hub-protocol.write';

let playbus: Playbus;
let agentKey: string;
let agent: Client;
let person: Client;
const clients: Client[] = [];

async function connect(key: string) {
  const client = new Client({ name: 'test', version: '1' });
  const requestInit = { headers: { authorization: `Bearer ${key}` } };
  await client.connect(
    new StreamableHTTPClientTransport(new URL(`${playbus.url}/mcp`), { requestInit }),
  );
  clients.push(client);
  return client;
}

async function attempt(client: Client, name: string, args: Record<string, unknown> = {}) {
  const { content, isError } = (await client.callTool({ name, arguments: args })) as any;
  return { isError, body: parseJson(content[0].text) as any };
}

async function call(client: Client, name: string, args?: Record<string, unknown>) {
  const { isError, body } = await attempt(client, name, args);
  if (isError) throw new Error(`${name}: ${body.error}`);
  return body;
}

const newKey = async (key: object) => (await ok(playbus.api.post('/keys', key))).key;
const approve = (id: string) => ok(playbus.api.post(`/proposals/${id}/approve`));

beforeAll(async () => {
  playbus = await startPlaybus();
  agentKey = await newKey({ kind: 'agent', scopes: [READ, WRITE] });
  [agent, person] = await Promise.all([connect(agentKey), connect(playbus.adminKey)]);
});

afterAll(async () => {
  await Promise.all(clients.map((client) => client.close()));
  await playbus.stop();
});

it("lists tools whose schemas are valid, and come from the routes'", async () => {
  const { tools } = await agent.listTools();
  const ajv = new Ajv({ strict: false, validateFormats: false });
  for (const { inputSchema } of tools) ajv.compile(inputSchema);
  const tool = (name: string) => tools.find((it) => it.name === name) as any;
  expect(tool('create_entity').inputSchema).toMatchObject({
    required: ['title'],
    properties: { title: { type: 'string', maxLength: 800 } },
  });
  expect(tool('trigger_automation').inputSchema.required).toEqual(['id']);
  expect(tool('list_entities').inputSchema.properties).toHaveProperty('filter');
  expect(tool('create_playbook').inputSchema.properties).toHaveProperty('goalTemplate');
  expect(tool('validate').annotations.readOnlyHint).toBe(true);
  await expect(agent.callTool({ name: 'constructor' })).rejects.toThrow('no tool');
});

it("files an agent's automation as a proposal, and runs it once approved", async () => {
  const dataContract = {
    version: 1,
    mode: 'ingest',
    gets: [{ id: 'in', label: 'A frost', nodeIds: ['start'], origin: 'external', event: 'frost' }],
    stores: [{ id: 'out', label: 'A warning', nodeIds: ['note'], resource: 'warning' }],
    reacts: [],
  };
  const automation = {
    name: 'Frost',
    triggerType: 'event',
    triggerConfig: { eventPattern: 'weather.frost' },
    flowDefinition: graph([
      output('note', 'entity_create', { profileSlug: 'warning', title: 'Cover the beds' }),
    ]),
  };
  expect((await attempt(agent, 'create_automation', automation)).isError).toBe(true);
  const filed = await call(agent, 'create_automation', {
    ...automation,
    metadata: { dataContract },
  });
  expect(filed.status).toBe('proposed');
  expect(filed.reviewUrl).toContain(playbus.url);
  expect((await call(agent, 'list_automations')).total).toBe(0);

  await approve(filed.proposalId);
  await eventually(async () => (await call(agent, 'list_automations')).total === 1);
  const [lean] = (await call(agent, 'list_automations')).automations;
  expect(lean).toMatchObject({ name: 'Frost', status: 'active' });
  expect(lean).not.toHaveProperty('flowDefinition');
  const [full] = (await call(agent, 'list_automations', { detail: 'full', limit: 1 })).automations;
  expect(full).toHaveProperty('flowDefinition');
  const { runId } = await call(person, 'trigger_automation', { id: 'Frost' });
  expect((await ended(playbus.api, runId)).status).toBe('completed');
});

it('runs a playbook, finishes its waiting goal, and proposes to promote it', async () => {
  await call(person, 'create_playbook', {
    name: 'Survey a plot',
    goalTemplate: 'Find out what grows on {plot}',
    params: [{ name: 'plot', required: true }],
  });
  const launch = await call(agent, 'run_playbook', {
    playbookName: 'Survey a plot',
    params: { plot: 'B7' },
  });
  expect(launch.status).toBe('draft');
  await approve(launch.proposalId);

  const { id, instructions } = await eventually(
    async () => (await call(agent, 'list_agent_work')).work[0] ?? false,
  );
  expect(instructions).toContain('B7');
  expect((await call(agent, 'take_agent_work', { id })).status).toBe('taken');
  await call(agent, 'report_agent_work', { id, result: 'Leeks.' });
  expect((await ended(playbus.api, launch.run.id)).status).toBe('completed');
  const sessionId = launch.session.id;
  await eventually(
    async () => (await call(agent, 'get_session', { sessionId })).status === 'closed',
  );
  const promoted = await call(agent, 'promote_session_to_playbook', { sessionId });
  expect(promoted.status).toBe('proposed');
});

it('enables a worker of a playbook that has a subject', async () => {
  const playbook = { name: 'Greet', goalTemplate: 'Greet them', subjectProfileSlug: 'tenant' };
  expect((await call(person, 'create_playbook', playbook)).subjectProfile).toEqual({
    profileSlug: 'tenant',
  });
  const worker = { name: 'Greet', key: 'created' };
  const { proposalId } = await call(agent, 'enable_worker', worker);
  const { summary } = await call(agent, 'get_proposal', { proposalId });
  expect(summary).toBe('Update playbook "Greet"');
  await approve(proposalId);
  await eventually(async () => (await call(agent, 'get_playbook', { name: 'Greet' })).version > 1);
  expect((await call(person, 'enable_worker', { ...worker, mode: 'run' })).version).toBe(3);

  const { subjectProfileSlug } = playbook;
  await call(person, 'create_playbook', {
    name: 'Wave',
    subjectProfileSlug,
    steps: [{ end: 'Hi' }],
  });
  const refused = await attempt(agent, 'enable_worker', { name: 'Wave', key: 'created' });
  expect(refused.body.error).toContain('dataContract');
});

it('reads and writes entities, once for a key', async () => {
  const seed = { profileSlug: 'seed', title: 'Kale', properties: { grams: 5 } };
  const { id } = await call(agent, 'create_entity', { ...seed, idempotencyKey: 'kale' });
  expect((await call(agent, 'create_entity', { ...seed, idempotencyKey: 'kale' })).id).toBe(id);
  await call(agent, 'update_entity', { id, properties: { grams: 9 } });
  const filter = { grams: { $gt: 8 } };
  expect((await call(agent, 'list_entities', { profileSlug: 'seeds', filter })).total).toBe(1);
  expect((await call(agent, 'delete_entity', { id })).status).toBe('proposed');
  expect((await call(agent, 'get_entity', { id })).properties).toEqual({ grams: 9 });
});

it('lists verbs and runs one', async () => {
  expect((await call(agent, 'list_capabilities')).total).toBe(0);
  const { verbs } = await call(agent, 'list_verbs', { q: 'create_task' });
  const use = { verbId: verbs[0].name, parameters: { title: 'Oil the gate' } };
  await call(agent, 'run_capability', use);
  expect((await call(agent, 'list_entities', { q: 'Oil the gate' })).total).toBe(1);
});

it('keeps the digits of big integers, with no session', async () => {
  const args = '{"id":"big","profileSlug":"lot","title":"L","properties":{"n":9007199254740993}}';
  const { status } = await playbus.api.raw(
    'POST',
    '/mcp',
    `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"create_entity","arguments":${args}}}`,
    { accept: 'application/json, text/event-stream' },
  );
  expect(status).toBe(200);
  expect((await call(agent, 'get_entity', { id: 'big' })).properties.n).toBe(9007199254740993n);
});

it('offers exactly the tools that the manual lists', async () => {
  const table = readFileSync(join(CHECKOUT, 'docs/mcp.md'), 'utf8').match(/^\|.*/gm) ?? [];
  const { tools } = await agent.listTools();
  expect(tools.map(({ name }) => `\`${name}\``).sort()).toEqual(
    table.join().match(/`\w+`/g)?.sort(),
  );
});

it('validates, checks and dry-runs', async () => {
  const broken = await call(agent, 'validate', { source: 'name: A\nsteps: [{tool: fetcj}]' });
  expect(broken.problems[0].hint).toContain('fetch');
  const source = 'name: Wake\nsteps: [{end: Up.}]';
  expect((await call(agent, 'check', { source })).paths).toHaveLength(1);
  expect((await call(agent, 'dry_run', { source })).message).toBe('Up.');
});

it('simulates', async () => {
  const source = `name: Dawn\ntrigger: {type: schedule, cron: '0 6 * * *'}\nsteps: [{end: Up.}]`;
  const { id } = await call(person, 'simulate', { source, days: 3 });
  await eventually(async () => (await call(person, 'get_simulation', { id })).status !== 'running');
  expect(await call(person, 'get_simulation', { id })).toMatchObject({ fires: 3 });
});

it("holds each call to the key's scopes, role and workspace", async () => {
  const codeOf = async (...given: Parameters<typeof attempt>) =>
    (await attempt(...given)).body.code;
  const reader = await connect(await newKey({ kind: 'agent', scopes: [READ] }));
  expect(await codeOf(reader, 'create_entity', { type: 'a', title: 'A' })).toBe('missing_scope');
  const user = await ok(
    playbus.api.post('/users', { handle: 'ida', email: 'ida@example.com', role: 'member' }),
  );
  const member = await connect(await newKey({ kind: 'person', userId: user.id, scopes: [WRITE] }));
  expect(await codeOf(member, 'create_playbook', { name: 'A' })).toBe('missing_role');
  const other = await ok(playbus.api.post('/workspaces', { name: 'other' }));
  expect((await attempt(agent, 'list_entities', { workspaceId: other.id })).isError).toBe(true);

  expect(await codeOf(agent, 'get_entity')).toBe('missing_field');
  expect(await codeOf(agent, 'get_entity', { id: '..' })).toBe('invalid_field');
  expect(await codeOf(agent, 'get_entity', { id: '../keys' })).toBe('entity_not_found');
  expect(await codeOf(agent, 'list_entities', { fliter: 'a' })).toBe('invalid_request');
});

it('answers what is no MCP request with a reason', async () => {
  await expect(connect('not-a-key')).rejects.toMatchObject({ code: 401 });
  expect((await playbus.api.withKey(undefined).post('/mcp')).body.code).toBe('missing_key');
  expect((await playbus.api.get('/mcp')).status).toBe(405);
  expect((await playbus.api.raw('POST', '/mcp', '{')).body.code).toBe('invalid_json');
});

it('finds a playbook for a task, and opens a session of it', async () => {
  const prune = { name: 'Prune a hedge', goalTemplate: 'Cut it back', subjectProfileSlug: 'hedge' };
  await call(person, 'synap_create_playbook', prune);
  await call(person, 'create_playbook', {
    name: 'Rake up',
    goalTemplate: 'Clear what hedges shed',
  });
  const matches = async (wish: Record<string, unknown>) =>
    (await call(agent, 'match_playbooks', wish)).playbooks.map(({ name }) => name);
  expect(await matches({ intentText: 'the HEDGES' })).toEqual(['Prune a hedge', 'Rake up']);
  expect(await matches({ intentText: 'hedge', profileSlug: 'pond' })).toEqual(['Rake up']);
  const { id: entityId } = await call(person, 'create_entity', { type: 'hedge', title: 'Yew' });
  expect(await matches({ entityId })).toEqual(['Prune a hedge']);

  const start = { playbookId: prune.name, subjectEntityId: entityId };
  expect((await call(agent, 'start_session', start)).status).toBe('draft');
  const { id: sessionId } = await call(person, 'start_session', start);
  expect((await call(agent, 'get_session', { sessionId })).subjectEntityId).toBe(entityId);
});

it("adds an agent's verb to a capability once approved, and leaves it off", async () => {
  const verbs = [{ name: 'list_seeds', pathTemplate: '/seeds' }];
  await ok(playbus.api.post('/capabilities', { name: 'seeds', baseUrl: playbus.url, verbs }));
  const verb = { toolName: 'seeds', verbName: 'order_seeds', method: 'POST', pathTemplate: '/buy' };
  await approve((await call(agent, 'create_verb', verb)).proposalId);
  expect((await call(agent, 'list_verbs', { capability: 'seeds' })).verbs).toMatchObject([
    { name: 'list_seeds' },
    { name: 'order_seeds', enabled: false },
  ]);
});

it('creates, counts and deletes an automation from the command line', async () => {
  const command = async (...args: string[]) => (await playbus.cli(['automation', ...args])).stdout;
  const trigger = ['--trigger', 'event:weather.hail', '--filter', 'size=3', '--status', 'active'];
  await command('create', '--name', 'Hail', ...trigger, '--message', 'Close the vents');
  const hail = (size: number) => ({ type: 'weather.hail', data: { size } });
  await ok(playbus.api.post('/events', [hail(2), hail(3)]));
  await eventually(
    async () => (await call(agent, 'get_automation', { id: 'Hail' })).successCount === 1,
  );
  await eventually(async () => {
    const { automations } = await call(agent, 'list_automations', { runCounts: true, limit: 1 });
    expect(automations).toMatchObject([{ name: 'Hail', runCount: 1, failureCount: 0 }]);
  });
  expect(await command('delete', 'Hail')).toContain('archived');
});
