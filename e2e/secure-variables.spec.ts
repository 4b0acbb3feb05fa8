// A whole conversation with a secure variable, and the search for that variable afterwards.
import { join } from 'node:path';
import { MASK, stringifyJson } from '@playbus/contracts';
import {
  type Api,
  eventually,
  type MockServer,
  type Playbus,
  startMockServer,
  startPlaybus,
  startServers,
  type TestServers,
} from './harness';
import { applySteps, ended, launch, ok, runIn } from './harness/flows';
import { dumpDatabase, dumpFolder } from './secrets-setup';

const CODE = 'k9 "Qz/+7-vault';
const MISTYPED = 'mistyped-safe-code';
const SECURE = { safe: { type: 'any', secure: true, pattern: 'k.+' } };

let servers: TestServers;
let playbus: Playbus;
let till: MockServer;
let api: Api;
/** Everything that the API, the CLI and earlier processes have printed. */
const shown: string[] = [];

async function seen(request: ReturnType<Api['get']>) {
  const answer = await request;
  shown.push(answer.text);
  return answer.body;
}

const answer = (id: string, text: string) => seen(api.post(`/runs/${id}/answer`, { text }));
const send = (more = {}) => ({
  tool: 'fetch',
  method: 'POST',
  url: `${till.url}/payouts?code=\${safe}`,
  headers: { 'x-safe': '${safe}' },
  body: { safe: '${safe}' },
  ...more,
});

beforeAll(async () => {
  servers = await startServers();
  till = await startMockServer(({ path, body }) => ({ body: { path, echo: body } }));
  playbus = await startPlaybus({
    env: { PLAYBUS_DATABASE_URL: servers.databaseUrl, PLAYBUS_NATS_URL: servers.natsUrl },
  });
  api = playbus.api;
});

afterAll(async () => {
  await playbus?.stop();
  await servers?.stop();
  await till?.stop();
});

it('goes through a wrong answer, a jump back, a restart and an approval', async () => {
  const steps = [
    { ask: 'Which locker?', into: 'locker' },
    { id: 'how_much', ask: 'What deposit?', into: 'deposit', always: true },
    { if: 'deposit > 80', then: [{ say: 'No deposit is that high.' }, { goto: 'how_much' }] },
    { ask: 'The code of the safe?', into: 'safe' },
    { approve: 'Pay out ${deposit}?' },
    send({ body: { safe: '${safe}', locker: '${locker}', deposit: '${deposit}' } }),
    { end: 'Paid ${deposit} with ${safe}.' },
  ];
  const variables = {
    locker: { type: 'code', pattern: 'L\\d{3}' },
    deposit: { type: 'number' },
    ...SECURE,
  };
  const playbook = await applySteps(api, steps, { variables });
  const refused = await playbus.cli(['playbook', 'run', playbook], {
    input: `the blue one\r\n${CODE}\r\n`,
  });
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('no later line') });
  expect(refused.stdout).not.toContain(CODE);
  const [id] = /[\da-f-]{36}/.exec(refused.stderr) as string[];
  const first = await playbus.cli(['run', 'answer', id], {
    input: `It is L204.\r\n$95\r\n${CODE}\r\n`,
  });
  expect(first).toMatchObject({ code: 1, stderr: expect.stringContaining('came again') });
  shown.push(first.stdout, first.stderr);
  expect(first.stdout).toMatch(/locker\?[^]*that high\.\nWhat deposit\?\n$/);

  shown.push(playbus.logs());
  await playbus.restart();
  expect(await answer(id, '40')).toMatchObject({
    status: 'waiting_for_input',
    question: { variable: 'safe', secure: true },
  });
  expect((await answer(id, MISTYPED)).question.problem).toContain('pattern');
  const second = await playbus.cli(['run', 'answer', id], { input: `${CODE}\n` });
  shown.push(second.stdout, second.stderr);
  const [, proposal] = /inbox approve (\S+)/.exec(second.stdout) as string[];
  expect((await api.post(`/runs/${id}/answer`, { text: CODE })).status).toBe(409);
  expect(till.requests).toEqual([]);
  await seen(api.post(`/proposals/${proposal}/approve`));

  const run = await ended(api, id);
  expect(run).toMatchObject({ status: 'completed', variables: { safe: MASK, locker: 'L204' } });
  expect(run.conversation.slice(-5).map(({ kind, text }) => [kind, text])).toEqual([
    ['question', 'The code of the safe?'],
    ['answer', MASK],
    ['refusal', expect.any(String)],
    ['answer', MASK],
    ['end', `Paid 40 with ${MASK}.`],
  ]);
  expect(till.requests).toMatchObject([
    {
      path: `/payouts?code=${encodeURIComponent(CODE)}`,
      headers: { 'x-safe': CODE },
      body: { safe: CODE, locker: 'L204', deposit: 40 },
    },
  ]);
});

it('takes a starting value, and passes it only to a child that keeps it secure', async () => {
  const child = await applySteps(api, [{ ask: 'Code?', into: 'safe' }, send()], {
    variables: SECURE,
  });
  const careless = await applySteps(api, [{ say: '${safe}' }], { variables: { safe: {} } });
  const steps = [child, careless].map((playbook) => ({ playbook, params: { safe: '${safe}' } }));
  const parent = await applySteps(api, steps, { variables: SECURE });
  for (const params of [{ safe: MISTYPED }, { Safe: CODE }]) {
    const refused = await seen(api.post(`/playbooks/${parent}/run`, { params }));
    expect(refused.code).toBe('invalid_params');
  }
  till.requests.length = 0;
  const run = await ended(api, await launch(api, parent, { params: { safe: CODE } }));
  expect(till.requests).toMatchObject([{ body: { safe: CODE } }]);
  expect(run).toMatchObject({ status: 'failed', error: expect.stringContaining('secure: true') });
});

it("keeps an agent's starting value through its draft", async () => {
  const playbook = await applySteps(api, [send()], { variables: SECURE });
  const scopes = ['hub-protocol.read', 'hub-protocol.write'];
  const agent = api.withKey((await ok(api.post('/keys', { kind: 'agent', scopes }))).key);
  const draft = await seen(agent.post(`/playbooks/${playbook}/run`, { params: { safe: CODE } }));
  till.requests.length = 0;
  await seen(api.post(`/proposals/${draft.proposalId}/approve`));
  const run = await runIn(api, draft.run.id, 'completed', 'failed', 'waiting_for_approval');
  if (run.status === 'waiting_for_approval')
    await ok(api.post(`/proposals/${run.steps[0].proposalId}/approve`));
  expect((await ended(api, run.id)).status).toBe('completed');
  expect(till.requests).toMatchObject([{ body: { safe: CODE } }]);
});

it.each([
  ['call', { tool: 'call_external' }],
  ['draft', { tool: 'draft_for_approval', underlying: 'call_external' }],
])("lets no approver's edit of a %s take it to another host", async (_kind, step) => {
  const elsewhere = await startMockServer();
  const playbook = await applySteps(api, [send(step)], { variables: SECURE });
  till.requests.length = 0;
  for (const host of [till.host, elsewhere.host]) {
    const id = await launch(api, playbook, { params: { safe: CODE } });
    await runIn(api, id, 'completed', 'waiting_for_approval');
    const [proposal] = (await ok(api.get(`/proposals?runId=${id}`))).proposals;
    const path = `/proposals/${proposal.id}`;
    await seen(
      api.post(`${path}/approve`, { args: { url: `http://${host}/edited?code=${MASK}` } }),
    );
    await eventually(async () =>
      host === till.host
        ? till.requests.length === 1
        : elsewhere.requests.length > 0 || (await ok(api.get(path))).status === 'approval_failed',
    );
  }
  await elsewhere.stop();
  expect(till.requests).toMatchObject([{ body: { safe: CODE } }]);
  expect(elsewhere.requests).toEqual([]);
});

it('lets no redirect take it to another host', async () => {
  const elsewhere = await startMockServer();
  till.answer(() => ({ status: 307, headers: { location: elsewhere.url } }));
  const playbook = await applySteps(api, [send()], { variables: SECURE });
  const run = await ended(api, await launch(api, playbook, { params: { safe: CODE } }));
  await elsewhere.stop();
  expect(run.error).toContain(`may go only to ${till.host}`);
  expect(elsewhere.requests).toEqual([]);
});

it('has left no trace in the database, the bus, the logs or the API', async () => {
  const lists = ['runs', 'actions', 'events', 'notifications', 'focus-sessions', 'questions'];
  for (const list of [...lists, 'proposals?status=all']) await seen(api.get(`/${list}`));
  for (const { id } of (await ok(api.get('/runs'))).runs) await seen(api.get(`/runs/${id}`));
  const places = {
    database: await dumpDatabase(servers.databaseUrl),
    journal: dumpFolder(join(servers.folder, 'postgres', 'data', 'pg_wal')),
    nats: dumpFolder(join(servers.folder, 'nats')),
    shown: [...shown, playbus.logs()].join('\n'),
  };
  expect(places.database).toContain('It is L204.');
  const copies = [CODE, MISTYPED, '7-vault'].flatMap((text) => [
    text,
    encodeURIComponent(text),
    stringifyJson(text).slice(1, -1),
    Buffer.from(text).toString('base64').slice(0, 8),
    Buffer.from(text).toString('hex'),
  ]);
  const found = Object.entries(places).flatMap(([place, text]) =>
    copies.filter((copy) => text.includes(copy)).map((copy) => `${place}: ${copy}`),
  );
  expect(found).toEqual([]);
});
