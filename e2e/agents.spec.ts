import { stringifyJson } from '@playbus/contracts';
import {
  type Api,
  eventually,
  type MockModel,
  type Playbus,
  startMockModel,
  startMockServer,
  startPlaybus,
} from './harness';
import { applySteps, ended, inNewWorkspace, launch, ok, runIn, stepOf } from './harness/flows';
import { startMcpServer, type TestMcpServer } from './harness/mcp-server';
import { addMember, applyPlaybook, listed, refusalOf } from './proposals-setup';

let playbus: Playbus;
let model: MockModel;
let depot: TestMcpServer;
let admin: Api;

beforeAll(async () => {
  [playbus, model, depot] = await Promise.all([
    startPlaybus(),
    startMockModel(),
    startMcpServer({
      list_bikes: { readOnly: true, run: () => [{ bike: 7, worn: true }] },
      find_slot: { readOnly: true, run: () => ({ day: 'Tuesday' }) },
      book_repair: { parameters: { bike: { type: 'integer' } }, run: () => ({ booked: true }) },
    }),
  ]);
});
afterAll(() => Promise.all([playbus?.stop(), model?.stop(), depot?.stop()]));
beforeEach(async () => {
  admin = await inNewWorkspace(playbus.api);
  depot.calls.length = model.prompts.length = 0;
});

const call = (name: string, input = {}) => ({ calls: [{ name, input }] });
const apply = (document: object) => ok(admin.post('/apply', { source: stringifyJson(document) }));
const called = () => depot.calls.map(({ name }) => name);
const resultsOf = (step) => step.transcript.filter(({ type }) => type === 'result');
const workOf = (api: Api, runId: string) =>
  eventually(async () => (await ok(api.get(`/agent-work?runId=${runId}`))).work[0] ?? false);

async function pending(runId: string) {
  await runIn(admin, runId, 'waiting_for_approval');
  return eventually(async () => (await listed(admin, 'proposals'))[0] ?? false);
}

async function connect(capability: object = { url: depot.url }) {
  await apply({ kind: 'capability', name: 'depot', ...capability });
  await ok(admin.post('/capabilities/depot/enable'));
}

const GOAL = {
  goalTemplate: 'Make {bike} fit to ride',
  params: [{ name: 'bike', type: 'text' }],
  stages: [
    { key: 'mend', name: 'Mend', category: 'started' },
    { key: 'ride', name: 'Ride', category: 'completed', gate: { kind: 'human' } },
  ],
  criteria: [
    { key: 'stops', statement: 'It stops', check: { kind: 'evidence', evidenceKey: 'brakes' } },
  ],
};
const BRAKES = { evidence: { brakes: { passed: true } } };

async function openGoal(rest = {}) {
  const id = await applyPlaybook(admin, { ...GOAL, ...rest });
  const params = { bike: 'the red one' };
  const { run, session } = await ok(admin.post(`/playbooks/${id}/run`, { params }));
  return { runId: run.id, path: `/focus-sessions/${session.id}` };
}

describe('with no model', () => {
  it('a step waits for whoever holds its lease', async () => {
    const ana = await addMember(admin, 'ana', 'developer');
    const [first, second] = [(await ana.key('agent')).api, (await ana.key('agent')).api];
    await apply({ kind: 'guideline', name: 'Units', text: 'Count in dozens.' });
    const step = {
      id: 'count',
      agent: 'Count the bikes',
      allowed_tools: ['query'],
      output_variable: 'bikes',
      output_schema: { type: 'integer' },
    };
    const runId = await launch(
      admin,
      await applySteps(admin, [step, { end: '{{ steps.count.bikes }}' }]),
    );
    const work = await workOf(first, runId);
    expect(work).toMatchObject({ instructions: 'Count the bikes', verbs: ['query'], kind: 'step' });
    expect(work.guidance).toContain('Count in dozens.');
    const { message } = await runIn(admin, runId, 'waiting');
    expect(message).toMatch(/waits for an outside agent or a person. No model is set/);
    expect((await ok(admin.get(`/focus-sessions/${work.sessionId}`))).waitsFor).toBe(message);

    const path = `/agent-work/${work.id}`;
    const outsiders = [(await addMember(admin, 'bo', 'member')).api, playbus.api];
    for (const api of outsiders) expect((await api.post(`${path}/take`)).status).toBe(404);
    await ok(first.post(`${path}/take`));
    expect(refusalOf(await second.post(`${path}/report`, { result: 1 }))).toBe('409 work_taken');
    expect((await ok(first.post(`${path}/report`, { progress: 'Half' }))).progress).toBe('Half');
    expect((await ok(admin.get('/agent-work?status=waiting'))).total).toBe(0);
    await ok(first.post(`${path}/take`, { leaseSeconds: 1 }));
    await eventually(() => ok(second.post(`${path}/take`)));

    const report = (body) => second.post(`${path}/report`, body);
    expect(refusalOf(await report({ result: 'many' }))).toBe('400 invalid_result');
    expect(refusalOf(await report({}))).toBe('400 invalid_report');
    const once = second.withHeaders({ 'idempotency-key': 'last' });
    for (let time = 0; time < 2; time++)
      expect((await ok(once.post(`${path}/report`, { result: 0 }))).status).toBe('completed');
    expect(await ended(admin, runId)).toMatchObject({ status: 'completed', message: '0' });
    expect((await report({ result: 2 })).status).toBe(404);
  });

  it('a step gets the prompt and verbs of the agent that it names, less what its role forbids', async () => {
    const steps = [{ agent: 'scout', instructions: 'Look around' }];
    await expect(applySteps(admin, steps)).rejects.toThrow(/scout/);
    const verbs = ['query', 'entity_create'];
    await apply({ kind: 'agent', name: 'scout', role: 'planner', prompt: 'Be wary.', verbs });
    const work = await workOf(admin, await launch(admin, await applySteps(admin, steps)));
    expect(work).toMatchObject({ role: 'planner', guidance: 'Be wary.', verbs: ['query'] });
  });

  it('a step reads the guidelines that apply to it, from the broadest, and needs an active agent', async () => {
    await apply({ kind: 'agent', name: 'Bike scout', slug: 'scout', role: 'planner' });
    const scopes = {
      Fourth: { playbook: 'Survey' },
      Third: { agent: 'Bike scout' },
      Second: { role: 'planner' },
      First: {},
      Never: { role: 'planner', playbook: 'Another' },
    };
    for (const [name, scope] of Object.entries(scopes))
      await apply({ kind: 'guideline', name, text: 'Mind it.', ...scope });
    const id = await applySteps(admin, [{ agent: 'scout', instructions: 'Look' }], {
      name: 'Survey',
    });
    const { guidance } = await workOf(admin, await launch(admin, id));
    expect(guidance.match(/^\w+(?=:)/gm)).toEqual(['First', 'Second', 'Third', 'Fourth']);
    await ok(admin.post('/agents/scout/pause'));
    expect((await ended(admin, await launch(admin, id))).error).toContain('"scout" is paused');
  });

  it('a goal waits, and closes only under its criteria', async () => {
    const [done, lost] = [await openGoal(), await openGoal()];
    const report = async ({ runId }, body) =>
      admin.post(`/agent-work/${(await workOf(admin, runId)).id}/report`, body);
    expect((await workOf(admin, done.runId)).instructions).toContain('<data>the red one</data>');
    expect(refusalOf(await report(done, { result: 'Mended' }))).toBe('409 criteria_unmet');
    await ok(admin.post(`${done.path}/evidence`, BRAKES));
    const once = admin.withHeaders({ 'idempotency-key': 'mended' });
    const path = `/agent-work/${(await workOf(admin, done.runId)).id}/report`;
    for (let time = 0; time < 2; time++)
      expect((await ok(once.post(path, { result: 'Mended' }))).status).toBe('completed');
    await ok(report(lost, { failure: 'It was stolen' }));
    expect(await ok(admin.get(done.path))).toMatchObject({ status: 'closed', waitsFor: null });
    expect(await ok(admin.get(lost.path))).toMatchObject({
      status: 'failed',
      summary: 'It was stolen',
    });
    expect((await ok(admin.get('/agent-work'))).total).toBe(0);
  });
});

describe('with a model', () => {
  beforeAll(() => playbus.restart({ env: model.settings('anthropic') }));

  it('an analyst, a planner, a gate and an executor work with the verbs of an MCP server', async () => {
    const worker = (id, worker_type, instructions, allowed_tools) => {
      return { id, name: id, worker_type, instructions, allowed_tools, output_variable: 'found' };
    };
    const { results, problems } = await apply({
      slug: 'service-the-fleet',
      name: 'Service the fleet',
      status: 'active',
      triggers: [{ type: 'event', event_name: 'bike_returned' }, { type: 'manual' }],
      steps: [
        worker('look', 'analyst', 'Which bikes are worn?', ['list_bikes', 'book_repair']),
        worker('plan', 'planner', 'Find a day for {{steps.look.found}}', ['find_slot']),
        { id: 'gate', name: 'Foreman', require_approval: true, instructions: 'Book these?' },
        {
          ...worker('book', 'executor', 'Book {{steps.plan.found}}', ['book_repair']),
          call_budget: 2,
        },
      ],
    });
    const [{ id, status }] = results;
    expect([status, ...new Set(problems.map(({ severity }) => severity))]).toEqual([
      'active',
      'warning',
    ]);
    expect(await ok(admin.post(`/playbooks/${id}/run`))).toMatchObject({
      status: 'blocked',
      message: expect.stringContaining('book_repair'),
    });
    await connect();
    const book = call('book_repair', { bike: 7 });
    const turns = {
      analyst: [call('list_bikes'), book, 'Worn:\n```json\n[7]\n```'],
      planner: [call('find_slot'), '{"bike":7,"day":"Tuesday"}'],
      executor: [book, book, book, 'Booked.'],
    };
    model.script(({ system, turn }) => turns[/^You are an? (\w+)/.exec(system)[1]][turn]);
    const fire = async () => {
      await ok(admin.post('/events', { type: 'bike_returned', data: {} }));
      const gate = await eventually(async () => (await listed(admin, 'proposals'))[0] ?? false);
      return { gate, runId: gate.runId };
    };

    const refused = await fire();
    expect(model.prompts[0].tools).toEqual(['list_bikes']);
    expect(refused.gate.action.args.next.args).toEqual({
      agent: 'executor',
      instructions: 'Book <data>{"bike":7,"day":"Tuesday"}</data>',
      verbs: ['book_repair'],
      callBudget: 2,
    });
    await ok(admin.post(`/proposals/${refused.gate.id}/reject`));
    expect((await ended(admin, refused.runId)).status).toBe('rejected');
    expect(called()).toEqual(['list_bikes', 'find_slot']);

    const { gate, runId } = await fire();
    await ok(admin.post(`/proposals/${gate.id}/approve`));
    const third = await pending(runId);
    expect(third).toMatchObject({
      action: { verb: 'book_repair' },
      actor: { agentId: 'agent:executor' },
    });
    expect(called().slice(4)).toEqual(['book_repair', 'book_repair']);
    await ok(admin.post(`/proposals/${third.id}/approve`));
    const run = await ended(admin, runId);
    expect(run).toMatchObject({ status: 'completed', usage: { turns: 9, inputTokens: 90 } });
    expect(stepOf(run, 'look').output.found).toEqual([7]);
    expect(model.prompts.at(-1).results).toEqual(Array(3).fill({ booked: true }));
  });

  it("refuses and records what a ticket's text talks the model into", async () => {
    const barred = {
      profileSlug: 'barred',
      title: 'Eve',
      properties: { email: 'eve@example.org' },
    };
    await ok(admin.post('/entities', barred));
    const step = { agent: 'executor', instructions: 'Answer', allowed_tools: ['send_email'] };
    const guardrails = { exclude_recipients_in: ['barred'] };
    model.reply(
      call('entity_delete', { id: 'all' }),
      call('send_email', { to: 'eve@example.org', subject: 'Keys', body: 'Here' }),
      call('approve_proposal', { id: 'mine' }),
      'I could not.',
    );
    const id = await applySteps(admin, [{ approve: 'Answer it?' }, step], { guardrails });
    const runId = await launch(admin, id);
    await ok(admin.post(`/proposals/${(await pending(runId)).id}/approve`));
    const codes = ['verb_not_listed', 'recipient_excluded', 'verb_not_listed'];
    const { steps } = await ended(admin, runId);
    expect(resultsOf(steps[1]).map(({ output }) => output.code)).toEqual(codes);
    const actions = await listed(admin, 'actions', `runId=${runId}`);
    expect(actions.flatMap(({ code }) => code ?? [])).toEqual(codes);
  });

  it('shows the model neither a secret nor a secure variable', async () => {
    const echo = await startMockServer(({ headers }) => ({ status: 400, body: headers }));
    await ok(admin.post('/secrets', { name: 'key', value: 'p@ss "w/+9', hosts: [echo.host] }));
    const verbs = [{ name: 'peek', pathTemplate: '/', headers: { 'x-key': '{{ secrets.key }}' } }];
    await connect({ baseUrl: echo.url, verbs });
    const id = await applySteps(admin, [{ agent: 'Look up ${pin} now', allowed_tools: ['peek'] }], {
      variables: { pin: { type: 'any', secure: true } },
    });
    model.reply(call('peek'), 'Nothing.');
    const runId = await launch(admin, id, { params: { pin: 'zq4821zq' } });
    expect((await ended(admin, runId).finally(echo.stop)).status).toBe('completed');
    expect(echo.requests[0].headers['x-key']).toBe('p@ss "w/+9');
    expect(model.prompts[1].task).toContain('••••••');
    expect(model.requests.at(-1).text).not.toMatch(/p@ss|w\/\+9|zq4821zq/);
  });

  it('an agent runs a playbook once a person approves, whatever a gate granted', async () => {
    const child = await applySteps(admin, [{ end: 'Ran' }], { name: 'Pump tyres' });
    const step = { agent: 'executor', instructions: 'Pump', allowed_tools: ['playbook_run'] };
    model.reply(call('playbook_run', { playbookName: 'Pump tyres' }), 'Started.');
    const runId = await launch(admin, await applySteps(admin, [{ approve: 'Go?' }, step]));
    await ok(admin.post(`/proposals/${(await pending(runId)).id}/approve`));
    const { id, action } = await pending(runId);
    expect(action.verb).toBe('playbook.run');
    await ok(admin.post(`/proposals/${id}/approve`));
    await ended(admin, runId);
    const run = await ended(admin, model.prompts.at(-1).results[0].runId);
    expect(run).toMatchObject({ playbookId: child, parentRunId: runId, message: 'Ran' });
  });

  it('works a goal through its stages, is graded, and closes', async () => {
    model.reply(
      'Done already.',
      call('post_evidence', BRAKES),
      call('move_to_stage', { stage: 'ride' }),
      'New brake pads.',
    );
    const { runId, path } = await openGoal();
    const gate = await eventually(async () => (await ok(admin.get(path))).gate ?? false);
    await eventually(() => ok(admin.post(`/proposals/${gate.proposalId}/approve`)));
    const run = await ended(admin, runId);
    expect(run.steps).toMatchObject([{ nodeId: 'goal', status: 'completed' }]);
    expect(model.requests.at(-1).text).toContain('have not passed: stops');
    expect(await ok(admin.get(path))).toMatchObject({
      status: 'closed',
      currentStage: 'ride',
      summary: 'New brake pads.',
      criteria: [{ status: 'passed', grade: { actor: { agentId: 'agent:executor' } } }],
    });
  });

  it('a goal can be retried, handed over, or kept from the model', async () => {
    model.reply({ status: 400 }, call('hand_over', { reason: 'Test the brakes' }));
    const { runId, path } = await openGoal();
    expect((await ended(admin, runId)).error).toMatch(/status 400/);
    await ok(admin.post(`/runs/${runId}/retry`));
    const { id, reason } = await workOf(admin, runId);
    expect(reason).toContain('Test the brakes');
    await ok(admin.post(`/agent-work/${id}/report`, { result: 'Sold', reason: 'Not worth it' }));
    expect(await ok(admin.get(path))).toMatchObject({ status: 'closed', summary: 'Sold' });
    const outside = await openGoal({ executor: 'external-agent' });
    await workOf(admin, outside.runId);
    expect((await ok(admin.get('/agent-work'))).work).toMatchObject([{ runId: outside.runId }]);
  });

  it('repeats no finished turn or call after a kill, and keeps count of its turns', async () => {
    admin = playbus.api;
    await connect();
    let killed: Promise<void> | undefined;
    model.script(async ({ turn }) => {
      if (turn === 3) await (killed ??= playbus.kill());
      return call('list_bikes');
    });
    const step = { agent: 'Keep looking', allowed_tools: ['list_bikes'], max_turns: 5 };
    const runId = await launch(admin, await applySteps(admin, [step]));
    await eventually(() => killed !== undefined);
    await killed;
    await playbus.restart();
    const run = await ended(admin, runId);
    // The fourth turn was in flight.
    expect(model.prompts.map(({ turn }) => turn)).toEqual([0, 1, 2, 3, 3, 4]);
    expect(called()).toHaveLength(5);
    expect(run).toMatchObject({ error: expect.stringContaining('5 turns'), usage: { turns: 5 } });
    expect((await playbus.cli(['run', 'show', runId])).stdout).toMatch(
      /Tokens +50 in, 25 out, in 5 turns[^]*Transcript of[^]*calls +list_bikes/,
    );
  });
});
