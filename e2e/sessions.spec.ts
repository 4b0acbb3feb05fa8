import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  type Api,
  CHECKOUT,
  eventually,
  type MockModel,
  type Playbus,
  startMockModel,
  startPlaybus,
} from './harness';
import {
  applySteps,
  automate,
  ended,
  endedRuns,
  graph,
  inNewWorkspace,
  ok,
  output,
  runIn,
  stepOf,
} from './harness/flows';
import {
  addMember,
  addNote,
  applyPlaybook,
  listed,
  type Member,
  refusalOf,
} from './proposals-setup';

let playbus: Playbus;
let admin: Api;
let ana: Member;
let agent: Api;

beforeAll(async () => {
  playbus = await startPlaybus({ env: { PLAYBUS_MAX_OPEN_SESSIONS: '5' } });
});
afterAll(() => playbus?.stop());

async function enter(server: Playbus) {
  admin = await inNewWorkspace(server.api);
  ana = await addMember(admin, 'ana', 'developer');
  agent = (await ana.key('agent')).api;
}
beforeEach(() => enter(playbus));

const stage = (key: string, category = 'started', rest = {}) => ({
  key,
  name: key,
  category,
  ...rest,
});
const criterion = (key: string, check: object, rest = {}) => ({
  key,
  statement: `It is ${key}`,
  check,
  ...rest,
});
const SEALED = criterion('sealed', { kind: 'evidence', evidenceKey: 'leak_test' });
const GATED = { stages: [stage('build'), stage('sail', 'completed', { gate: { kind: 'human' } })] };

async function open(playbook: object, subjectId?: string) {
  const playbookId = await applyPlaybook(admin, { goalTemplate: 'Mend the boat', ...playbook });
  const { session, run } = await ok(ana.api.post(`/playbooks/${playbookId}/run`, { subjectId }));
  return { playbookId, id: session.id, runId: run.id, path: `/focus-sessions/${session.id}` };
}

const reaches = (path: string, expected: object) =>
  eventually(async () => expect(await ok(admin.get(path))).toMatchObject(expected));
const pending = () =>
  eventually(async () => {
    const [proposal] = await listed(admin, 'proposals');
    return proposal.id as string;
  });

describe('stages', () => {
  it('are moved between once per request, and set off triggers', async () => {
    const watcher = await automate(admin, graph([['now', 'compute', { operation: 'now' }]]), {
      eventPattern: 'focus_session.stage_changed.completed',
      filters: { category: 'paused' },
    });
    const { path } = await open({ stages: [stage('build'), stage('winter', 'paused')] });
    const keyed = agent.withHeaders({ 'idempotency-key': 'once' });
    expect((await ok(keyed.patch(path, { currentStage: 'winter' }))).currentStage).toBe('winter');
    await ok(agent.patch(path, { currentStage: 'build' }));
    expect((await ok(keyed.patch(path, { currentStage: 'winter' }))).currentStage).toBe('build');
    expect((await ok(admin.get('/focus-sessions'))).sessions[0].currentStage).toBe('build');
    expect(refusalOf(await agent.patch(path, { currentStage: 'wintr' }))).toBe('400 unknown_stage');
    const [run] = await endedRuns(admin, watcher.id, 1);
    expect(run.trigger.payload.data).toMatchObject({ fromStage: 'build', toStage: 'winter' });
  });

  it('have check gates, which refuse or send back', async () => {
    const gate = { kind: 'check' };
    const build = stage('build', 'started', { criteria: [SEALED] });
    const strict = await open({ stages: [build, stage('sail', 'completed', { gate })] });
    const refused = await agent.patch(strict.path, { currentStage: 'sail' });
    expect(refusalOf(refused)).toBe('409 gate_failed');
    expect(refused.body.error).toContain('sealed');
    await ok(
      agent.post(`${strict.path}/evidence`, { evidence: { leak_test: { passed: 'true' } } }),
    );
    expect((await ok(agent.patch(strict.path, { currentStage: 'sail' }))).currentStage).toBe(
      'sail',
    );

    const sail = stage('sail', 'completed', { gate, onFail: { toStage: 'dock' } });
    const { path } = await open({ stages: [build, sail, stage('dock', 'backlog')] });
    expect(await ok(agent.patch(path, { currentStage: 'sail' }))).toMatchObject({
      currentStage: 'dock',
      sentBack: expect.stringContaining('sealed'),
    });
  });

  it('have human gates, which only a person opens, also after a restart', async () => {
    const { path } = await open(GATED);
    const answers = await Promise.all(
      [1, 2, 3].map(() => agent.patch(path, { currentStage: 'sail' })),
    );
    const id = await pending();
    expect(answers).toMatchObject(answers.map(() => ({ status: 202, body: { proposalId: id } })));
    await reaches(path, { currentStage: 'build', gate: { toStage: 'sail', proposalId: id } });
    expect(refusalOf(await agent.post(`/proposals/${id}/approve`))).toBe('403 person_required');
    await ok(ana.api.post(`/proposals/${id}/reject`));
    await reaches(path, { currentStage: 'build', gate: null });

    const { proposalId } = await ok(agent.patch(path, { currentStage: 'sail' }));
    await playbus.restart();
    await ok(ana.api.post(`/proposals/${proposalId}/approve`));
    await reaches(path, { currentStage: 'sail', gate: null, status: 'active' });
  });

  it('withdraw a gate when the session ends, and refuse one that nobody can decide', async () => {
    const { path } = await open(GATED);
    const { proposalId } = await ok(agent.patch(path, { currentStage: 'sail' }));
    expect(refusalOf(await agent.post(`${path}/complete`))).toBe('409 gate_pending');
    await ok(agent.post(`${path}/complete`, { reason: 'It sank' }));
    await reaches(`/proposals/${proposalId}`, { status: 'withdrawn' });

    const gate = { kind: 'human', approvers: ['nobody'] };
    const lost = await open({ stages: [stage('build'), stage('sail', 'completed', { gate })] });
    expect(refusalOf(await agent.patch(lost.path, { currentStage: 'sail' }))).toBe(
      '409 unknown_approver',
    );
    await reaches(lost.path, { gate: null });
  });
});

describe('criteria', () => {
  it('hold up a close, and keep who graded them and why', async () => {
    const { path, runId } = await open({
      criteria: [SEALED, criterion('handsome', { kind: 'human' })],
    });
    const refused = await agent.post(`${path}/complete`);
    expect(refusalOf(refused)).toBe('409 criteria_unmet');
    expect(refused.body.error).toContain('sealed, handsome');

    const post = (evidence: object) => agent.post(`${path}/evidence`, { evidence });
    expect(refusalOf(await post({ leak_test: { passed: 'maybe' } }))).toBe('400 invalid_evidence');
    expect(
      await ok(post({ leak_test: { passed: true, detail: 'Dry' }, handsome: { passed: true } })),
    ).toMatchObject({
      recorded: ['sealed'],
      skipped: [{ key: 'handsome' }],
    });
    const grade = { key: 'handsome', passed: true, reason: 'Fine lines' };
    expect(refusalOf(await agent.post(`${path}/grade`, grade))).toBe('403 person_required');
    await ok(ana.api.post(`${path}/grade`, grade));

    expect(await ok(agent.post(`${path}/complete`, { summary: 'Afloat' }))).toMatchObject({
      status: 'closed',
      summary: 'Afloat',
      unmetCriteria: [],
      criteria: [
        { grade: { source: 'evidence', by: 'leak_test', reason: 'Dry', actor: { kind: 'agent' } } },
        { grade: { source: 'person', by: ana.id, reason: 'Fine lines' } },
      ],
    });
    expect((await ended(admin, runId)).status).toBe('completed');
    expect(refusalOf(await post({ leak_test: { passed: false } }))).toBe('409 session_closed');
  });

  it('are graded by read verbs, and left ungraded where nothing can grade them', async () => {
    const [boat, oar] = [await addNote(admin, { hull: 'leaky' }), await addNote(admin)];
    const verb = (capability: string, rest = {}) => ({ kind: 'capability', capability, ...rest });
    const criteria = [
      criterion('sound', verb('entity.look_up', { where: { hull: 'sound' } })),
      criterion('equipped', verb('entity.related', { relationType: 'has' })),
      criterion('licensed', verb('harbour.ask')),
      criterion('seaworthy', { kind: 'judge' }),
    ];
    const { path } = await open({ criteria }, boat.id);
    expect((await ok(agent.post(`${path}/evaluate`))).criteria).toMatchObject([
      {
        status: 'failed',
        grade: { by: 'entity.look_up', reason: expect.stringContaining('leaky') },
      },
      { status: 'failed' },
      {
        status: 'ungraded',
        grade: null,
        waitsFor: expect.stringContaining('no verb "harbour.ask"'),
      },
      { status: 'ungraded', grade: null, waitsFor: expect.stringContaining('PLAYBUS_MODEL') },
    ]);
    await ok(admin.patch(`/entities/${boat.id}`, { properties: { hull: 'sound' } }));
    await ok(
      admin.post('/relations', { sourceEntityId: boat.id, targetEntityId: oar.id, type: 'has' }),
    );
    expect(
      await ok(agent.post(`${path}/complete`, { reason: 'The harbour is shut' })),
    ).toMatchObject({
      status: 'closed',
      closeReason: 'The harbour is shut',
      unmetCriteria: ['licensed', 'seaworthy'],
    });
  });
});

describe('steps', () => {
  const sail = { tool: 'session_update', currentStage: 'sail' };

  it("work on their run's session, which ends with them whatever is unmet", async () => {
    const { path, runId } = await open({
      stages: [stage('build'), stage('sail')],
      criteria: [SEALED, criterion('handsome', { kind: 'human' })],
      expectedOutputs: [{ kind: 'photo', label: 'The hull' }],
      steps: [
        { tool: 'post_evidence', evidence: { leak_test: { passed: '{{ 1 < 2 }}' } } },
        { tool: 'complete_outcome', outcomeKey: 'photo' },
        { tool: 'reevaluate_criterion' },
        sail,
      ],
    });
    await runIn(admin, runId, 'completed');
    await reaches(path, {
      status: 'closed',
      currentStage: 'sail',
      unmetCriteria: ['handsome'],
      expectedOutputs: [{ status: 'done' }],
    });
    const reviewed = await ok(ana.api.post(`${path}/grade`, { key: 'handsome', passed: true }));
    expect(reviewed.unmetCriteria).toEqual([]);
  });

  it('wait at a human gate, fail on a no, and ask again on a retry', async () => {
    const { path, runId } = await open({ ...GATED, steps: [sail, { end: 'Sailed' }] });
    await ok(ana.api.post(`/proposals/${await pending()}/reject`, { note: 'Too windy' }));
    expect((await runIn(admin, runId, 'failed')).error).toContain('rejected: Too windy');
    await ok(admin.post(`/runs/${runId}/retry`));
    await ok(ana.api.post(`/proposals/${await pending()}/approve`));
    await reaches(path, { status: 'closed', currentStage: 'sail', summary: 'Sailed' });
  });

  it('leave no gate waiting when they end', async () => {
    const { path, runId } = await open({ ...GATED, steps: [{ wait: { event: 'tide.turned' } }] });
    const { proposalId } = await ok(agent.patch(path, { currentStage: 'sail' }));
    await ok(admin.post('/events', { type: 'tide.turned' }));
    await runIn(admin, runId, 'completed');
    await reaches(`/proposals/${proposalId}`, { status: 'withdrawn' });
  });

  it('of an automation find a session by its subject, or skip', async () => {
    const boat = await addNote(admin);
    const { id } = await open(GATED, boat.id);
    const config = { subjectEntityId: '{{trigger.payload.boat}}', currentStage: 'sail' };
    const automation = await automate(admin, graph([output('move', 'session_update', config)]));
    const outputFor = async (subject: string) => {
      const { runId } = await ok(
        admin.post(`/automations/${automation.id}/trigger`, { payload: { boat: subject } }),
      );
      return stepOf(await runIn(admin, runId, 'completed'), 'move').output;
    };
    expect(await outputFor(boat.id)).toMatchObject({
      sessionId: id,
      stageChanged: false,
      stageGated: true,
    });
    expect(await outputFor('raft')).toMatchObject({ status: 'skipped' });
  });
});

it("lets a member grade and close another's session, but not fail its run", async () => {
  const { path } = await open({ criteria: [SEALED] });
  const { api: ben } = await addMember(admin, 'ben', 'member');
  const work = await eventually(async () => (await ok(admin.get('/agent-work'))).work[0] ?? false);
  expect((await ben.post(`/agent-work/${work.id}/report`, { failure: 'Sunk' })).status).toBe(404);
  await ok(ben.post(`${path}/grade`, { key: 'sealed', passed: true }));
  expect((await ok(ben.post(`${path}/complete`))).status).toBe('closed');
});

it("keeps a personal session from other people and from others' runs", async () => {
  const { id, path } = await open({ ...GATED, scope: 'personal' });
  const ben = await addMember(admin, 'ben', 'developer');
  const move = { currentStage: 'sail' };
  expect(refusalOf(await ben.api.patch(path, move))).toBe('404 session_not_found');
  const mover = await applySteps(admin, [{ tool: 'session_update', sessionId: id, ...move }]);
  const { run } = await ok(ben.api.post(`/playbooks/${mover}/run`));
  expect((await runIn(admin, run.id, 'failed')).error).toContain('There is no session');
  const { proposalId } = await ok(ana.api.patch(path, move));
  expect(await listed(ben.api, 'proposals')).toEqual([]);
  await ok(ana.api.post(`/proposals/${proposalId}/approve`));
  await reaches(path, move);
  expect(await listed(ben.api, 'events', 'type=focus_session.stage_changed.completed')).toEqual([]);
});

it("applies the manual's example", async () => {
  const page = readFileSync(join(CHECKOUT, 'docs/sessions.md'), 'utf8');
  await ok(admin.post('/entities', { profileSlug: 'supplier', title: 'Fjord Glass' }));
  const applied = await ok(admin.post('/apply', { source: /```yaml\n(.*?)```/s.exec(page)?.[1] }));
  expect(applied).toMatchObject({ results: [{ status: 'active' }], problems: [] });
});

it('promotes a closed session to a playbook without its triggers', async () => {
  const { id: sessionId, path } = await open({
    ...GATED,
    goalTemplate: 'Mend the {part}',
    params: [{ name: 'part', default: 'mast' }],
    trigger: { type: 'event', event: 'storm.passed' },
  });
  const promote = (api: Api, name?: string) =>
    api.post('/playbooks/promote-from-session', { sessionId, name });
  expect(refusalOf(await promote(ana.api))).toBe('409 session_not_closed');
  await ok(agent.post(`${path}/complete`));
  expect((await promote(agent)).status).toBe(202);
  const playbook = await ok(promote(ana.api, 'Mend again'));
  expect(playbook).toMatchObject({
    ...GATED,
    status: 'active',
    goalTemplate: 'Mend the {part}',
    metadata: { promotedFrom: { sessionId } },
  });
  expect(playbook.trigger).toBeUndefined();
  expect((await ok(promote(ana.api, 'Mend again'))).id).toBe(playbook.id);
  await applySteps(admin, [{ say: 'Ahoy' }], { name: 'Hail' });
  expect((await promote(ana.api, 'Hail')).status).toBe(409);
});

describe('a launch', () => {
  const run = (api: Api, id: string, body = {}) => api.post(`/playbooks/${id}/run`, body);
  const WRITE = { tool: 'entity_create', profileSlug: 'note', title: 'Made' };

  it('is running for a person', async () => {
    const { status, body } = await run(ana.api, await applySteps(admin, [WRITE]));
    expect([status, body.status, body.message]).toEqual([200, 'running', 'It has started.']);
    await reaches(`/focus-sessions/${body.session.id}`, { runId: body.run.id, status: 'closed' });
  });

  it('is a draft for an agent, until a person accepts it or a rule frees it', async () => {
    const playbook = await applySteps(admin, [WRITE], { name: 'Jot' });
    expect(refusalOf(await run(agent, playbook, { params: { odd: 1 } }))).toBe(
      '400 invalid_params',
    );
    const { status, body } = await run(agent, playbook);
    expect([status, body.status]).toEqual([202, 'draft']);
    expect(body.message).toContain('until a person accepts it');
    expect(await listed(admin, 'runs')).toEqual([]);
    expect(await listed(admin, 'proposals')).toMatchObject([{ summary: 'Run the playbook "Jot"' }]);
    await ok(ana.api.post(`/proposals/${body.proposalId}/approve`));
    await reaches(`/focus-sessions/${body.session.id}`, { runId: body.run.id, status: 'closed' });

    await ok(
      admin.post('/policy/rules', {
        verb: 'playbook.run',
        tier: 'auto',
        playbook,
        forAgents: true,
      }),
    );
    expect((await ok(run(agent, playbook))).status).toBe('running');
  });

  it('is proposed where a rule asks first', async () => {
    const playbook = await applySteps(admin, [WRITE]);
    await ok(
      admin.post('/policy/rules', { verb: 'playbook.run', tier: 'draft_and_approve', playbook }),
    );
    const { status, body } = await run(ana.api, playbook);
    expect([status, body.status]).toEqual([202, 'proposed']);
    expect(body.message).toContain('A policy rule asks first');
    expect(await listed(admin, 'runs')).toEqual([]);
    await ok(admin.post(`/proposals/${body.proposalId}/approve`));
    await runIn(admin, body.run.id, 'completed');
    expect((await ok(run(ana.api, await applySteps(admin, [WRITE])))).status).toBe('running');
  });

  it('is proposed once a goal has too many open sessions', async () => {
    const goal = { name: 'Count stock', goalTemplate: 'Count the stock' };
    const { id: playbook } = await ok(admin.post('/playbooks', goal));
    for (let open = 0; open < 5; open++)
      expect((await ok(run(ana.api, playbook))).status).toBe('running');
    const { status, body } = await run(ana.api, playbook);
    expect([status, body.status]).toEqual([202, 'proposed']);
    expect(body.message).toContain('limit of 5 open sessions');
    const { reasoning } = await ok(admin.get(`/proposals/${body.proposalId}`));
    expect(reasoning.summary).toContain('limit of 5 open sessions');
    await ok(admin.post(`/proposals/${body.proposalId}/approve`));
    await reaches(`/focus-sessions/${body.session.id}`, { status: 'active' });
    expect((await ok(run(ana.api, playbook, { force: true }))).status).toBe('running');
  });

  it('is blocked while a verb is off, however it comes', async () => {
    const trigger = { type: 'event', event: 'bell.rang' };
    const playbook = await applySteps(admin, [{ say: 'First' }, WRITE], { trigger });
    const draft = await ok(run(agent, playbook));
    const data = { profileSlug: 'note', title: 'Late' };
    const filed = await ok(
      agent.post('/proposals', { targetType: 'entity', proposalType: 'create', data }),
    );
    const rule = await ok(admin.post('/policy/rules', { verb: 'entity.create', tier: 'off' }));
    const keyed = ana.api.withHeaders({ 'idempotency-key': 'once' });
    for (const api of [keyed, keyed, agent]) {
      const answer = await ok(run(api, playbook));
      expect(answer).toMatchObject({
        status: 'blocked',
        verbs: ['entity.create'],
        session: { id: null },
      });
      expect(answer.message).toContain('entity.create');
      await reaches(`/runs/${answer.run.id}`, { status: 'blocked_by_policy', steps: [] });
    }
    expect((await ok(admin.post(`/proposals/${draft.proposalId}/approve`))).status).toBe(
      'approval_failed',
    );
    expect((await ok(admin.post(`/proposals/${filed.id}/approve`))).error.code).toBe('verb_off');
    await ok(admin.post('/events', { type: 'bell.rang' }));
    await reaches('/runs?status=blocked_by_policy', { total: 3 });
    await runIn(
      admin,
      await applySteps(admin, [{ playbook }]).then(async (id) => (await ok(run(admin, id))).run.id),
      'blocked_by_policy',
    );
    await addNote(ana.api);

    await ok(admin.delete(`/policy/rules/${rule.id}`));
    expect((await ok(run(ana.api, playbook))).status).toBe('running');
  });

  it('is skipped after a failure on the same record, unless a person insists', async () => {
    const playbook = await applySteps(admin, [{ fail: 'No ink' }]);
    const [{ id: subjectId }, other] = [await addNote(admin), await addNote(admin)];
    const first = await ok(run(ana.api, playbook, { subjectId }));
    await runIn(admin, first.run.id, 'failed');
    for (const api of [ana.api, agent]) {
      const answer = await ok(run(api, playbook, { subjectId }));
      expect(answer).toMatchObject({
        status: 'skipped',
        message: expect.stringContaining(first.run.id),
      });
      await runIn(admin, answer.run.id, 'skipped');
    }
    expect(refusalOf(await run(agent, playbook, { subjectId, force: true }))).toBe(
      '403 person_required',
    );
    expect((await ok(run(ana.api, playbook, { subjectId, force: true }))).status).toBe('running');
    expect((await ok(run(ana.api, playbook, { subjectId: other.id }))).status).toBe('running');
  });
});

it('is worked from the command line', async () => {
  const { id } = await open({
    ...GATED,
    criteria: [SEALED, criterion('handsome', { kind: 'human' })],
  });
  const { workspaceId } = await ok(admin.get(`/focus-sessions/${id}`));
  const cli = (...args: string[]) => playbus.cli(['session', ...args, '-w', workspaceId]);
  expect(await cli('close', id)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('sealed'),
  });
  await cli('evidence', id, 'leak_test', 'pass', '--detail', 'Dry');
  const { stdout } = await cli('grade', id, 'handsome', 'fail');
  expect(stdout).toMatch(/sealed +passed .*leak_test: Dry\n +handsome +failed/);
  expect((await cli('move', id, 'sail')).stdout).toContain("waits for a person's approval");
  expect((await cli('list')).stdout).toMatch(new RegExp(`${id}.* active +build`));
});

describe('with a model', () => {
  let model: MockModel;
  let judging: Playbus;
  beforeAll(async () => {
    model = await startMockModel();
    judging = await startPlaybus({ env: model.settings('openai') });
  });
  afterAll(async () => {
    await judging?.stop();
    await model?.stop();
  });

  it('a close has it judge, and takes no failure of its for a grade', async () => {
    await enter(judging);
    const { path } = await open({
      executor: 'external-agent',
      criteria: [criterion('seaworthy', { kind: 'judge', hint: 'Mind the keel' })],
    });
    const close = () => agent.post(`${path}/complete`, { summary: 'New planks' });
    model.reply(
      { status: 503 },
      '{"passed":false,"reason":"No word of the keel."}',
      '{"passed":true,"reason":"Sound."}',
    );
    expect((await close()).body.problems).toMatchObject([
      { code: 'criterion_ungraded', hint: expect.stringContaining('503') },
    ]);
    expect((await close()).body.problems).toMatchObject([
      { code: 'criterion_failed', hint: 'No word of the keel.' },
    ]);
    expect((await ok(close())).criteria).toMatchObject([
      { status: 'passed', grade: { source: 'model', by: 'mock-1', reason: 'Sound.' } },
    ]);
    expect(model.requests[0]?.text).toMatch(/Mind the keel.*Mend the boat.*New planks/);
  });
});

it('enters a stage that awaits a proposal once a person approves it', async () => {
  const child = await applySteps(admin, [{ end: 'Hauled out' }]);
  const gate = { proposalType: 'playbook.run' };
  const stages = [
    { key: 'asked', name: 'Asked', category: 'planned' },
    { key: 'hauled', name: 'Hauled', category: 'started', gate },
    { key: 'launched', name: 'Launched', category: 'completed', gate },
  ];
  const steps = [{ tool: 'playbook_run', playbookName: child, mode: 'propose' }];
  const playbookId = await applySteps(admin, steps, { stages });
  const { id, run } = await ok(admin.post('/focus-sessions', { playbookId }));
  await runIn(admin, run.id, 'waiting_for_approval');
  expect(await listed(admin, 'runs', `playbookId=${child}`)).toEqual([]);
  const [proposal] = await listed(admin, 'proposals');
  await ok(admin.post(`/proposals/${proposal.id}/approve`));
  expect((await ended(admin, run.id)).status).toBe('completed');
  expect((await ok(admin.get(`/focus-sessions/${id}`))).currentStage).toBe('hauled');
  expect(await listed(admin, 'runs', `playbookId=${child}`)).toHaveLength(1);
});
