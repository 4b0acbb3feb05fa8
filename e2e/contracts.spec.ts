// What an agent's key can do with definitions.
import { stringifyJson } from '@playbus/contracts';
import { type Answer, type Api, eventually, type Playbus, startPlaybus } from './harness';
import { succeed } from './harness/assertions';
import { create, newUser } from './harness/entities';
import {
  applySteps,
  ended,
  endedRuns,
  graph,
  inNewWorkspace,
  output,
  runIn,
} from './harness/flows';

let playbus: Playbus;
let admin: Api;
let agent: Api;
let agentId: string;
let userId: string;

beforeAll(async () => {
  playbus = await startPlaybus();
});
beforeEach(async () => {
  admin = await inNewWorkspace(playbus.api);
  userId = (await newUser(admin, 'dev')).id;
  const scopes = ['hub-protocol.read', 'hub-protocol.write'];
  const made = await succeed(admin.post('/keys', { kind: 'agent', userId, scopes }));
  [agent, agentId] = [admin.withKey(made.key), made.id];
});
afterAll(() => playbus.stop());

const contract = (sections: object) => ({
  dataContract: {
    version: 1,
    mode: 'ingest',
    gets: [{ id: 'in', label: 'A hive', nodeIds: ['start'], origin: 'external', event: 'swarm' }],
    stores: [],
    reacts: [],
    ...sections,
  },
});
const about = { id: 'out', label: 'A sighting', nodeIds: ['note'] };
const TRUE = contract({ stores: [{ ...about, resource: 'sighting' }] });
const FALSE = contract({ mode: 'react', reacts: [{ ...about, kind: 'notification' }] });
const NOTE = output('note', 'entity_create', { profileSlug: 'sighting', title: 'A swarm' });
const automation = (fields: object = {}) => ({
  name: 'Swarms',
  triggerType: 'event',
  triggerConfig: { eventPattern: 'hive.swarmed' },
  flowDefinition: graph([NOTE]),
  metadata: TRUE,
  ...fields,
});
const file = (fields?: object) => ({ source: stringifyJson(automation(fields)) });
const save = (fields?: object, as = agent) => as.post('/automations/create', automation(fields));
const current = () => succeed(admin.get('/automations/Swarms'));
const swarm = () => admin.post('/events', { type: 'hive.swarmed' });

async function proposed(request: Promise<Answer>): Promise<string> {
  const { status, body } = await request;
  expect({ status, body }).toMatchObject({ status: 202, body: { status: 'proposed' } });
  return body.proposalId;
}

async function refusals(request: Promise<Answer>): Promise<string[]> {
  const { status, body } = await request;
  expect(status).toBe(400);
  return body.problems.map(({ code }: { code: string }) => code);
}

/** Oldest first. */
async function phases(verb: string): Promise<string[]> {
  const { events } = await succeed(admin.get('/events'));
  const types: string[] = events.map(({ type }: { type: string }) => type).reverse();
  return types.flatMap((type) => (type.startsWith(verb) ? type.slice(verb.length + 1) : []));
}

async function approve(request: Promise<Answer>, verb: string, body?: object): Promise<void> {
  const id = await proposed(request);
  const before = await phases(verb);
  expect(before.at(-1)).toBe('requested');
  await succeed(admin.post(`/proposals/${id}/approve`, body));
  await eventually(async () =>
    expect((await phases(verb)).slice(before.length)).toEqual(['validated', 'completed']),
  );
}

it('is live once a person approves, with the rights of the key', async () => {
  const request = save();
  const id = await proposed(request);
  expect((await admin.get('/automations/Swarms')).status).toBe(404);
  expect((await agent.post(`/proposals/${id}/approve`)).status).toBe(403);
  await approve(request, 'automation.create');
  const saved = await current();
  expect(saved).toMatchObject({ status: 'active', ownerId: userId, agentId });

  await swarm();
  const [run] = await endedRuns(admin, saved.id, 1);
  expect(run.status).toBe('completed');
  expect((await succeed(admin.get(`/actions?runId=${run.id}`))).actions).toMatchObject([
    { verb: 'entity.create', actor: { userId, agentId } },
  ]);
});

it('answers a repeat with the same proposal, also once it has been carried out', async () => {
  await approve(save(), 'automation.create');
  const repeating = agent.withHeaders({ 'idempotency-key': 'once' });
  const change = () => repeating.patch('/automations/Swarms', { version: 1, description: 'Bees' });
  const first = change();
  await approve(first, 'automation.update');
  expect(await proposed(change())).toBe(await proposed(first));
  expect((await current()).version).toBe(2);
});

it('is denied when a person rejects it', async () => {
  await succeed(admin.post(`/proposals/${await proposed(save())}/reject`));
  expect(await phases('automation.create')).toEqual(['requested', 'denied']);
  expect((await admin.get('/automations/Swarms')).status).toBe(404);
});

it('is refused, with no proposal, if it has errors or no true contract', async () => {
  const broken = graph([['note', 'fetch', {}]]);
  for (const [fields, code] of [
    [{ metadata: undefined }, 'missing_contract'],
    [{ metadata: FALSE }, 'misdeclared_step'],
    [{ flowDefinition: graph([NOTE, ['more', NOTE[1], NOTE[2]]]) }, 'undeclared_step'],
    [{ flowDefinition: broken, status: 'draft' }, expect.any(String)],
  ] as const) {
    expect(await refusals(save(fields))).toEqual([code]);
    expect(await refusals(agent.post('/apply', file(fields)))).toEqual([code]);
  }

  const path = `/automations/${(await succeed(save({ metadata: FALSE }, admin))).id}`;
  for (const request of [
    agent.post(`${path}/activate`),
    agent.patch(path, { description: 'Bees' }),
    agent.post(`${path}/versions/1/restore`),
  ]) {
    expect(await refusals(request)).toEqual(['misdeclared_step']);
  }
  expect((await succeed(admin.get('/proposals?status=all'))).total).toBe(0);
});

it('is checked again as it was edited', async () => {
  const id = await proposed(save());
  const args = { fields: automation({ metadata: FALSE }) };
  await succeed(admin.post(`/proposals/${id}/approve`, { args }));
  await eventually(
    async () => (await succeed(admin.get(`/proposals/${id}`))).status === 'approval_failed',
  );
  expect((await admin.get('/automations/Swarms')).status).toBe(404);

  const edit = { args: { fields: automation({ description: 'Edited' }) } };
  await approve(save(), 'automation.create', edit);
  expect((await current()).description).toBe('Edited');
});

it('takes every change through the phases of one verb', async () => {
  const path = '/automations/Swarms';
  await approve(save({ status: 'draft' }), 'automation.create');
  expect((await current()).status).toBe('draft');
  await approve(agent.post(`${path}/activate`), 'automation.activate');
  await approve(agent.patch(path, { description: 'Bees' }), 'automation.update');
  await approve(agent.post(`${path}/versions/1/restore`), 'automation.update');
  await approve(agent.patch(path, { status: 'paused' }), 'automation.pause');
  await approve(agent.patch(path, { name: 'Swarms', status: 'active' }), 'automation.update');
  expect(await current()).toMatchObject({ status: 'active', version: 3 });
  await approve(agent.post(`${path}/archive`), 'automation.archive');
  await approve(agent.post('/apply', file()), 'definition.apply');
  expect(await current()).toMatchObject({ status: 'active', version: 1, agentId });
  await approve(agent.post('/templates', { name: 'Hi', body: 'Hi' }), 'message_template.create');
});

describe('where only people write without approval', () => {
  beforeEach(async () => {
    const rule = { verb: 'entity.create', tier: 'draft_and_approve', forAgents: true };
    await succeed(admin.post('/policy/rules', rule));
  });
  const trigger = async (as: Api) => (await succeed(as.post('/automations/Swarms/trigger'))).runId;

  it('gains nothing by writing a definition, until a person saves it as their own', async () => {
    await approve(save(), 'automation.create');
    await swarm();
    const id = await eventually(async () => (await admin.get('/runs')).body.runs[0].id);
    await runIn(admin, id, 'waiting_for_approval');
    await runIn(admin, await trigger(admin), 'waiting_for_approval');

    const adopted = await succeed(admin.patch('/automations/Swarms', { description: 'Ours' }));
    expect(adopted.agentId).toBeNull();
    expect((await ended(admin, await trigger(admin))).status).toBe('completed');
  });

  it("gains nothing by starting an admin's automation", async () => {
    await succeed(save({ status: 'active', metadata: undefined }, admin));
    await runIn(admin, await trigger(agent), 'waiting_for_approval');
    expect((await succeed(admin.get('/entities?profileSlug=sighting'))).total).toBe(0);
  });
});

describe('guardrails', () => {
  it('warns of an excluded kind that has no entities, with the nearest name', async () => {
    await create(admin, { profileSlug: 'do_not_contact' });
    const guardrails = { exclude_recipients_in: ['do_not_contact', 'do_not_contct'] };
    expect((await succeed(save({ guardrails }, admin))).problems).toMatchObject([
      {
        severity: 'warning',
        path: 'guardrails.exclude_recipients_in[1]',
        hint: 'Did you mean "do_not_contact"?',
      },
    ]);
  });

  it('updates no record when more match than max_records_per_call', async () => {
    const steps = [
      { tool: 'update_records', collection: 'boats', filter: 'true', set: { wet: 1 } },
    ];
    const id = await applySteps(admin, steps, { guardrails: { max_records_per_call: 2 } });
    const run = async () => ended(admin, (await admin.post(`/playbooks/${id}/run`)).body.run.id);
    await Promise.all([create(admin), create(admin)]);
    expect((await run()).status).toBe('completed');
    const third = await create(admin);
    expect((await run()).error).toContain('3 records match, and max_records_per_call is 2');
    expect((await succeed(admin.get(`/entities/${third.id}`))).properties).toEqual({});
  });
});
