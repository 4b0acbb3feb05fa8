// Proposals that agent keys make through the API.
import { randomUUID } from 'node:crypto';
import { type Api, eventually, type Playbus, startPlaybus } from './harness';
import { graph, inNewWorkspace, ok, output } from './harness/flows';
import { addMember, addNote, listed, type Member, refusalOf } from './proposals-setup';

let playbus: Playbus;
let admin: Api;
let dana: Member;
let milo: Member;
/** Dana's. */
let agent: Api;

beforeAll(async () => {
  playbus = await startPlaybus();
});
afterAll(() => playbus?.stop());
beforeEach(async () => {
  admin = await inNewWorkspace(playbus.api);
  dana = await addMember(admin, 'dana', 'developer');
  milo = await addMember(admin, 'milo', 'member');
  agent = (await dana.key('agent')).api;
});

async function proposeDeletion(by = agent) {
  const note = await addNote(admin);
  const answer = await by.delete(`/entities/${note.id}`);
  expect(answer.status).toBe(202);
  return { note, answer: answer.body, path: `/proposals/${answer.body.proposalId}` };
}

async function proposeChange(note: { id: string }, data: object) {
  const filing = { targetType: 'entity', targetId: note.id, proposalType: 'update', data };
  return `/proposals/${(await ok(agent.post('/proposals', { ...filing, summary: 'Stale' }))).id}`;
}

const eventTypes = async (query: string) =>
  (await listed(admin, 'events', query)).map(({ type }) => type).sort();

it('holds a deletion until its owner approves, who then reads the result', async () => {
  const { note, answer, path } = await proposeDeletion();
  expect(answer).toEqual({
    status: 'proposed',
    proposalId: expect.any(String),
    reviewUrl: expect.stringContaining(answer.proposalId),
  });
  expect((await admin.get(`/entities/${note.id}`)).status).toBe(200);
  expect(await listed(dana.api, 'proposals')).toMatchObject([
    {
      id: answer.proposalId,
      status: 'pending',
      action: { verb: 'entity.delete', args: { id: note.id } },
      ownerId: dana.id,
      entity: { title: 'Note' },
      canDecide: true,
    },
  ]);

  expect(await ok(dana.api.post(`${path}/approve`, { note: 'Fine' }))).toMatchObject({
    status: 'approved',
    decidedBy: dana.id,
    note: 'Fine',
    result: { id: note.id },
  });
  expect((await admin.get(`/entities/${note.id}`)).status).toBe(404);
  expect(await listed(dana.api, 'proposals')).toEqual([]);
  expect(await eventTypes(`subjectId=${note.id}&type=entity.delete.validated`)).toHaveLength(1);
  expect(await eventTypes(`subjectId=${note.id}`)).toEqual([
    'entity.create.completed',
    'entity.delete.completed',
    'entity.delete.requested',
    'entity.delete.validated',
  ]);
  expect(await eventTypes(`subjectId=${answer.proposalId}`)).toEqual([
    'proposal.approved.completed',
    'proposal.created.completed',
  ]);
  expect(await listed(admin, 'actions', 'outcome=approved')).toMatchObject([
    { verb: 'entity.delete', decision: 'propose', decidedBy: dana.id, actor: { kind: 'agent' } },
  ]);
});

it('does nothing on a rejection, and keeps the note out of public events', async () => {
  const { note, path } = await proposeDeletion();
  await ok(admin.post(`${path}/reject`, { note: 'Evidence in a dispute' }));
  expect((await admin.get(`/entities/${note.id}`)).status).toBe(200);
  expect(await eventTypes(`subjectId=${note.id}`)).toContain('entity.delete.denied');
  expect(await listed(admin, 'actions', 'q=DISPUTE')).toMatchObject([
    { outcome: 'rejected', reason: 'Evidence in a dispute' },
  ]);
  expect((await milo.api.get('/events')).text).not.toContain('dispute');
});

it('takes one of twenty decisions made at once, and tells the others which', async () => {
  const { note, path } = await proposeDeletion();
  const answers = await Promise.all(
    Array.from({ length: 20 }, (_, n) => admin.post(`${path}/${n % 2 ? 'approve' : 'reject'}`)),
  );
  const [won, ...lost] = answers.toSorted((one, other) => one.status - other.status);
  const { status } = won.body;
  expect(new Set(lost.map(refusalOf))).toEqual(new Set([`409 already_${status}`]));
  expect(lost[0].body.error).toContain(`${status} by operator`);
  expect((await admin.get(`/entities/${note.id}`)).status).toBe(status === 'approved' ? 404 : 200);
});

it("lets only a person decide, and only the proposal's own", async () => {
  const { path } = await proposeDeletion();
  const boss = await addMember(admin, 'boss', 'admin');
  const other = await addMember(admin, 'other', 'developer');
  for (const how of ['approve', 'reject']) {
    for (const api of [agent, (await boss.key('agent')).api, (await boss.key('service')).api]) {
      expect(refusalOf(await api.post(`${path}/${how}`))).toBe('403 person_required');
      expect(refusalOf(await api.post(`/proposals/${how}`, { ids: ['x'] }))).toMatch(/^403/);
    }
    for (const { api } of [milo, other]) {
      expect(refusalOf(await api.post(`${path}/${how}`))).toBe('403 not_an_approver');
    }
    expect((await admin.get(`${path}/${how}`)).status).toBe(404);
  }
  expect((await milo.api.get(path)).status).toBe(404);
  expect(await listed(milo.api, 'proposals')).toEqual([]);
  expect(await ok(other.api.get(path))).toMatchObject({ status: 'pending', canDecide: false });
  expect(await listed(other.api, 'proposals', 'mine=true')).toEqual([]);
});

it("makes an agent's automation live once someone who could have saved it approves", async () => {
  const automation = {
    name: 'Greet',
    status: 'active',
    triggerType: 'manual',
    reasoning: 'Asked for in chat',
    flowDefinition: graph([output('tell', 'notification', { title: 'Hi', body: 'There' })]),
    metadata: {
      dataContract: {
        version: 1,
        mode: 'react',
        gets: [{ id: 'g', label: 'By hand', nodeIds: ['start'], origin: 'manual', event: 'run' }],
        stores: [],
        reacts: [{ id: 'r', label: 'Tell', nodeIds: ['tell'], kind: 'notification' }],
      },
    },
  };
  const { proposalId } = await ok(agent.post('/automations/create', automation));
  const path = `/proposals/${proposalId}`;
  expect(await ok(agent.get(path))).toMatchObject({
    summary: 'Create automation "Greet"',
    reasoning: { summary: 'Asked for in chat' },
  });
  expect(await listed(admin, 'automations')).toEqual([]);

  await ok(admin.patch('/users/dana', { role: 'member' }));
  expect(refusalOf(await dana.api.post(`${path}/approve`))).toBe('403 missing_role');
  await ok(admin.patch('/users/dana', { role: 'developer' }));
  await ok(dana.api.post(`${path}/approve`));
  expect(await listed(admin, 'automations')).toMatchObject([{ name: 'Greet', status: 'active' }]);
  expect(await eventTypes('type=automation.create.requested')).toHaveLength(1);
});

it('shows the difference, applies an edit, and reverts it', async () => {
  const note = await addNote(admin, { stage: 'open', size: 9007199254740993n });
  const path = await proposeChange(note, { title: 'Note', properties: { stage: 'won', by: 'ai' } });
  expect(await ok(dana.api.get(path))).toMatchObject({
    reasoning: { summary: 'Stale' },
    difference: [
      { path: 'properties.stage', before: 'open', after: 'won' },
      { path: 'properties.by', after: 'ai' },
    ],
  });

  for (const args of [{ id: 'another' }, { properties: 'won' }, { verb: 'entity.delete' }]) {
    expect(refusalOf(await dana.api.post(`${path}/approve`, { args }))).toBe('400 invalid_edit');
  }
  const args = { id: note.id, properties: { stage: 'lost' } };
  expect(await ok(dana.api.post(`${path}/approve`, { args }))).toMatchObject({
    action: { args },
    originalArgs: { properties: { stage: 'won' } },
  });
  const read = async () => (await ok(admin.get(`/entities/${note.id}`))).properties;
  expect(await read()).toEqual({ stage: 'lost', size: 9007199254740993n });

  expect((await ok(dana.api.post(`${path}/revert`))).status).toBe('reverted');
  expect((await read()).stage).toBe('open');
});

it('ends approval_failed when the approved action cannot be done', async () => {
  const note = await addNote(admin);
  const path = await proposeChange(note, { title: 'Late' });
  await ok(admin.delete(`/entities/${note.id}`));
  expect(await ok(dana.api.post(`${path}/approve`))).toMatchObject({
    status: 'approval_failed',
    error: { code: 'entity_not_found' },
  });
  expect(await eventTypes(`subjectId=${note.id}`)).toContain('entity.update.denied');
});

it('decides in bulk, each on its own', async () => {
  const ids = [];
  for (let n = 0; n < 3; n++) ids.push((await proposeDeletion()).answer.proposalId);
  expect(await ok(admin.get('/proposals?limit=1&offset=1'))).toMatchObject({
    proposals: [{ id: ids[1] }],
    total: 3,
    hasMore: true,
  });
  await ok(admin.post('/proposals/reject', { ids: [ids[0]] }));
  const { results } = await ok(dana.api.post('/proposals/approve', { ids: [...ids, 'nope'] }));
  expect(results.map(({ status, code }: any) => status ?? code)).toEqual([
    'already_rejected',
    'approved',
    'approved',
    'proposal_not_found',
  ]);
  expect(await listed(admin, 'entities')).toHaveLength(1);
});

it('answers a repeated request as it did the first time', async () => {
  const once = agent.withHeaders({ 'idempotency-key': randomUUID() });
  const { note, answer, path } = await proposeDeletion(once);
  const approver = dana.api.withHeaders({ 'idempotency-key': randomUUID() });
  for (let n = 0; n < 2; n++) {
    expect((await once.delete(`/entities/${note.id}`)).body).toEqual(answer);
    expect((await ok(approver.post(`${path}/approve`))).status).toBe('approved');
  }
  expect(await listed(admin, 'proposals', 'status=all')).toHaveLength(1);
});

it('keeps a proposal across a crash', async () => {
  const { note, path } = await proposeDeletion();
  await playbus.kill();
  await playbus.restart();
  await ok(dana.api.post(`${path}/approve`));
  await eventually(async () => (await admin.get(`/entities/${note.id}`)).status === 404);
});

it('logs a failed write with its reason, and exports the log as JSON Lines', async () => {
  await milo.api.patch('/entities/gone', { title: 'Changed' });
  expect(await listed(milo.api, 'actions')).toMatchObject([
    { verb: 'entity.update', outcome: 'error', code: 'entity_not_found', undoUntil: null },
  ]);
  await Promise.all(Array.from({ length: 230 }, (_, n) => addNote(admin, { n })));
  const { text, headers } = await admin.get('/actions/export?verb=entity.create');
  expect(headers.get('content-type')).toBe('application/x-ndjson');
  const lines = text.trimEnd().split('\n');
  expect(new Set(lines.map((line) => JSON.parse(line).args.properties.n)).size).toBe(230);
  expect(lines).toHaveLength(230);
  expect((await milo.api.get('/actions/export?verb=entity.create')).text).toBe('');
});

it('reviews from the command line', async () => {
  const env = { PLAYBUS_URL: playbus.url, PLAYBUS_API_KEY: (await dana.key('person')).secret };
  const inbox = (...args: string[]) => playbus.cli(['inbox', ...args], { env });
  const note = await addNote(admin, { stage: 'open' });
  const [, , id] = (await proposeChange(note, { properties: { stage: 'won' } })).split('/');
  expect((await inbox('list')).stdout).toContain(id);
  expect((await inbox('show', id)).stdout).toMatch(/properties\.stage +"open" +→ +"won"/);
  expect((await inbox('approve', id, '--set', 'title=Won')).stdout).toMatch(/^approved/);
  expect((await ok(admin.get(`/entities/${note.id}`))).title).toBe('Won');
  expect((await inbox('reject', id)).stderr).toContain('already approved by dana');
  expect((await inbox('undo', id)).stdout).toContain('Undid entity.update');
  expect((await inbox('log', '--outcome', 'undone')).stdout).toContain(id);
});

it('lets its filer revise a proposal, and nobody approve the one that they read before', async () => {
  const note = await addNote(admin);
  const path = await proposeChange(note, { title: 'First' });
  const revision = { data: { title: 'Second' } };
  expect((await dana.api.patch(path, revision)).body.code).toBe('not_its_filer');
  expect((await agent.patch(path, { data: { titel: 'Second' } })).status).toBe(400);
  const revise = () => ok(agent.withHeaders({ 'idempotency-key': 'r' }).patch(path, revision));
  const { id, reasoning } = await revise();
  expect([(await revise()).id, reasoning.summary]).toEqual([id, 'Stale']);
  expect((await agent.patch(path, revision)).status).toBe(409);
  expect((await dana.api.post(`${path}/approve`)).body.error).toContain(id);
  expect((await ok(admin.get('/proposals'))).total).toBe(1);
  await ok(dana.api.post(`/proposals/${id}/approve`));
  expect((await ok(admin.get(`/entities/${note.id}`))).title).toBe('Second');
});
