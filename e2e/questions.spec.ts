import { parseJson } from '@playbus/contracts';
import { type Api, eventually, type Playbus, startPlaybus } from './harness';
import { applySteps, ended, launch, ok, runIn } from './harness/flows';

const scopes = ['hub-protocol.read', 'hub-protocol.write'];

let playbus: Playbus;
let api: Api;
let nora: Api;
let omar: Api;

async function member(handle: string): Promise<Api> {
  await ok(api.post('/users', { handle, email: `${handle}@example.com`, role: 'member' }));
  return api.withKey((await ok(api.post('/keys', { kind: 'person', userId: handle, scopes }))).key);
}

const waitingFor = async (who: Api, query = '') =>
  (await ok(who.get(`/questions${query}`))).questions;
const noticesOf = async (who: Api, runId: string) =>
  (await ok(who.get('/notifications'))).notifications.filter(({ body }) => body.includes(runId));

beforeAll(async () => {
  playbus = await startPlaybus();
  api = playbus.api;
  [nora, omar] = [await member('nora'), await member('omar')];
});

afterAll(() => playbus?.stop());

it('puts a question in the inbox of a named user, whom only an admin may stand in for', async () => {
  const playbook = await applySteps(api, [
    {
      id: 'rota',
      tool: 'ask_human',
      user_id: 'nora',
      question: 'Shift?',
      options: ['Early', 'Late'],
    },
    { end: 'Nora works {{ steps.rota.answer }}.' },
  ]);
  const id = await launch(omar, playbook);
  await eventually(async () => (await noticesOf(nora, id)).length === 1);
  expect(await waitingFor(nora)).toMatchObject([{ runId: id, options: ['Early', 'Late'] }]);
  expect(await waitingFor(omar, '?for=anyone')).toEqual([]);
  expect(await waitingFor(api, `?for=anyone&runId=${id}`)).toHaveLength(1);

  const path = `/runs/${id}/answer`;
  expect((await omar.post(path, { text: 'Late' })).body.code).toBe('not_your_question');
  for (const kind of ['agent', 'service']) {
    const { key } = await ok(api.post('/keys', { kind, scopes }));
    expect((await api.withKey(key).post(path, { text: 'Late' })).status).toBe(403);
  }
  const { question } = await ok(api.post(path, { text: 'Night' }));
  expect(question.problem).toContain('Early');
  expect(await waitingFor(nora)).toMatchObject([{ problem: question.problem }]);
  expect(await ok(nora.post(path, { text: 'late' }))).toMatchObject({
    status: 'completed',
    message: 'Nora works Late.',
  });
  expect(await waitingFor(nora)).toEqual([]);
});

it('sends the question of an unattended run to its owner', async () => {
  await applySteps(api, [{ ask: 'How many crates?', into: 'crates' }], {
    variables: { crates: { type: 'number', required: true } },
    trigger: { type: 'event', event: 'van.arrived' },
  });
  await ok(api.post('/events', { type: 'van.arrived' }));
  const runId = await eventually(async () => (await waitingFor(api))[0].runId);
  await eventually(async () => (await noticesOf(api, runId)).length === 1);
  expect((await playbus.cli(['run', 'questions'])).stdout).toContain('How many crates?');
  expect((await playbus.cli(['run', 'answer', runId, 'some'])).code).toBe(1);
  expect((await playbus.cli(['run', 'answer', runId, '1,200'])).code).toBe(0);
  expect((await ended(api, runId)).variables).toEqual({ crates: 1200 });
});

it('takes one of ten answers at once, and a repeated request once', async () => {
  const playbook = await applySteps(
    api,
    ['a', 'b', 'c'].map((into) => ({ ask: `${into}?`, into })),
  );
  const id = await launch(nora, playbook);
  const path = `/runs/${id}/answer`;
  const { question } = await runIn(api, id, 'waiting_for_input');
  const race = Array.from({ length: 10 }, () =>
    nora.post(path, { text: 'first', questionId: question.id }),
  );
  const statuses = (await Promise.all(race)).map(({ status }) => status).sort();
  expect(statuses).toEqual([200, ...Array(9).fill(409)]);
  const keyed = nora.withHeaders({ 'idempotency-key': 'once' });
  await ok(keyed.post(path, { text: 'second' }));
  const run = await ok(keyed.post(path, { text: 'second' }));
  expect(run.variables).toEqual({ a: 'first', b: 'second' });
  expect(await noticesOf(nora, id)).toEqual([]);
  await ok(nora.post(`/runs/${id}/cancel`));
  expect(await waitingFor(nora)).toEqual([]);
});

it('goes on after a timeout, and fails for a user who does not exist', async () => {
  const ask = { tool: 'ask_human', question: 'Still there?', timeout: '1s' };
  const playbook = await applySteps(api, [ask, { ...ask, user_id: 'nobody' }]);
  const run = await ended(api, await launch(api, playbook));
  expect(run.steps[0].output).toMatchObject({ answer: null, timed_out: true });
  expect(run.error).toContain('nobody');
});

it("answers a child's question from piped lines, and prints only the run under --json", async () => {
  const child = await applySteps(api, [{ ask: 'Colour?', into: 'colour' }]);
  const parent = await applySteps(api, [
    { id: 'pick', playbook: child },
    { ask: 'Size?', into: 'size' },
    { end: '{{ steps.pick.outputs.colour }} ${size}' },
  ]);
  const { code, stdout } = await playbus.cli(['playbook', 'run', parent, '--json', '--watch'], {
    input: 'teal\nXL',
  });
  expect([code, parseJson(stdout)]).toMatchObject([0, { message: 'teal XL' }]);
});
