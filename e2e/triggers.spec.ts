import { randomUUID } from 'node:crypto';
import { stringifyJson } from '@playbus/contracts';
import Stripe from 'stripe';
import { type Answer, type Api, eventually } from './harness';
import { type Cluster, startWithReplicas } from './harness/cluster';
import { applySteps, ended, ok } from './harness/flows';
import { addMember } from './proposals-setup';

type Body = Answer['body'];

let cluster: Cluster;
let api: Api;
let workspaceId: string;

beforeAll(async () => {
  cluster = await startWithReplicas();
});
beforeEach(async () => {
  const operator = cluster.playbus.api;
  workspaceId = (await ok(operator.post('/workspaces', { name: `w-${randomUUID()}` }))).id;
  api = operator.withHeaders({ 'x-workspace-id': workspaceId });
});
afterAll(() => cluster.stop());

const create = (profileSlug: string, id: string, properties = {}) =>
  ok(api.post('/entities', { id, profileSlug, title: `The ${id}`, properties }));
const change = (id: string, properties: object) => ok(api.patch(`/entities/${id}`, { properties }));

async function apply(source: string, as = api) {
  const { results, problems } = await ok(as.post('/apply', { source }));
  if (results[0]?.status !== 'active') throw new Error(stringifyJson(problems));
  return { id: results[0].id, warnings: problems.map(({ code }: Body) => code) };
}

async function cli(...args: string[]) {
  const { stdout, ...rest } = await cluster.playbus.cli([...args, '-w', workspaceId]);
  expect(rest).toEqual({ code: 0, stderr: '' });
  return stdout;
}

/** A list, once it has just this many items. */
const listOf = (plural: string, count: number, query = '', as = api): Promise<Body[]> =>
  eventually(async () => {
    const items = (await ok(as.get(`/${plural}?${query}`)))[plural];
    if (items.length !== count) throw new Error(`There are ${items.length} ${plural}.`);
    return items;
  });

/** What came of an event, once each trigger has dealt with it. */
const decisions = (eventId: string, as = api): Promise<Body[]> =>
  eventually(async () => {
    const found = (await ok(as.get(`/events/${eventId}/decisions`))).decisions;
    return found.every(({ outcome }: Body) => outcome !== 'pending') && found;
  });
const decisionOn = async ({ id, version }: Body) => (await decisions(`entity:${id}:${version}`))[0];

// Last due six hours ago, so that no tick falls into a test by itself.
const DAILY = `0 ${new Date(Date.now() - 6 * 3_600_000).getUTCHours()} * * *`;

/** Once a definition has this many timers at rest, sets them back to before their last tick. */
async function tick(id: string, count: number) {
  // A claimed timer is due in a few seconds, and its claimant would undo the change.
  const timers = `SELECT FROM triggering.schedules WHERE target_id = $1
    AND due_at > now() + interval '1 minute' AND NOT EXISTS (SELECT FROM log.outbox)`;
  await eventually(async () => (await cluster.sql(timers, id)).length === count);
  await cluster.sql(
    `UPDATE triggering.schedules SET handled_until = now() - interval '1 day', due_at = now()
     WHERE target_id = $1`,
    id,
  );
}

describe('the common shapes', () => {
  it('watches and notifies', async () => {
    const warden = await addMember(api, 'ines', 'member');
    await apply('{ kind: constants, name: rota, values: { duty_warden: ines } }');
    await apply(`
name: Raise the alarm
trigger: { type: data_change, collection: leaks, on: [create], where: "severity = 'flood'" }
steps:
  - { tool: notify_user, recipient: duty_warden, message: 'Flooding: {{ trigger.record.title }}' }`);

    expect(await decisionOn(await create('leak', 'tap', { severity: 'drip' }))).toMatchObject({
      outcome: 'no_match',
      reason: expect.stringContaining('severity is "drip"'),
    });
    await create('leak', 'cellar', { severity: 'flood' });
    expect(stringifyJson(await listOf('notifications', 1, '', warden.api))).toContain(
      'Flooding: The cellar',
    );
  });

  it('watches and drafts, once for a record that goes on matching', async () => {
    const agent = await addMember(api, 'omar', 'member');
    await apply(`
name: Ask why a lease ended
templates:
  exit_notes: { subject: 'Notes on {{ trigger.record.title }}', body: 'Begun {{ trigger.record.createdAt }}.' }
trigger: { type: data_change, collection: leases, on: [update], where: "state = 'ended'" }
steps:
  - { tool: draft_for_approval, template: exit_notes, owner: '{{ trigger.record.agent }}' }`);
    const lease = await create('lease', 'loft', { state: 'running', agent: 'omar' });
    expect((await decisionOn(lease)).reason).toBe('It fires on update, and this change is create.');

    await change('loft', { state: 'ended' });
    const [draft] = await listOf('proposals', 1, '', agent.api);
    expect(draft.action.args).toMatchObject({
      title: 'Notes on The loft',
      body: `Begun ${lease.createdAt}.`,
    });
    const { version } = await change('loft', { keys: 'returned' });
    expect(await cli('events', 'why', `entity:loft:${version}`)).toMatch(
      /no_match +The record already met/,
    );
  });

  it('sends a digest on a schedule, to its author and to each user who opts in', async () => {
    const [author, colleague] = await Promise.all([
      addMember(api, 'pia', 'developer'),
      addMember(api, 'raj', 'member'),
    ]);
    await create('viewing', 'barn', { host: author.id });
    await create('viewing', 'mill', { host: author.id });
    await create('viewing', 'hut', { host: colleague.id });
    const { id } = await apply(
      `
name: Morning viewings
templates:
  agenda: { subject: Today, body: 'Viewings: {{ step1.count }}' }
trigger: { type: schedule, cron: '${DAILY}' }
steps:
  - { tool: query_collection, collection: viewings, filter: 'host = {{ context.user_id }}' }
  - { tool: draft_for_approval, template: agenda, owner: '{{ context.user_id }}' }`,
      author.api,
    );
    await ok(colleague.api.post(`/playbooks/${id}/opt-in`));

    await tick(id, 2);
    await listOf('proposals', 2);
    for (const [user, body] of [
      [author, 'Viewings: 2'],
      [colleague, 'Viewings: 1'],
    ]) {
      expect(await listOf('proposals', 1, '', user.api)).toMatchObject([
        { ownerId: user.id, action: { args: { body } } },
      ]);
    }
  });

  it("routes a provider's signed webhook", async () => {
    const agent = await addMember(api, 'suvi', 'member');
    await create('tenant', 'kim', { payer: 'cus_77', email: 'kim@tenants.test', agent: 'suvi' });
    const source = `
name: Chase the rent
templates:
  rent_late: { subject: Your rent, body: 'We could not collect {{ trigger.body.amount_due }}.' }
trigger: { type: webhook, source: Rent, event: invoice.overdue }
steps:
  - { tool: query_collection, collection: tenants, filter: 'payer = {{ trigger.body.customer }}' }
  - tool: draft_for_approval
    template: rent_late
    recipient: '{{ step1.tenant.email }}'
    owner: '{{ step1.tenant.agent }}'`;
    expect((await apply(source)).warnings).toEqual(['unknown_webhook_source']);
    const { id, secret } = await ok(
      api.post('/webhook-sources', {
        name: 'rent',
        scheme: 'stripe',
        secret: 'whsec_of_this_test_alone',
      }),
    );
    expect((await ok(api.post('/validate', { source }))).problems).toEqual([]);

    for (const type of ['invoice.paid', 'invoice.overdue']) {
      const object = { customer: 'cus_77', amount_due: 950 };
      const payload = stringifyJson({ id: `evt_${type}`, type, data: { object } });
      const signature = Stripe.webhooks.generateTestHeaderString({ payload, secret });
      const sender = api.withKey(undefined).withHeaders({ 'stripe-signature': signature });
      await ok(sender.raw('POST', `/api/webhooks/inbound/${id}`, payload));
    }
    expect(await listOf('proposals', 1, '', agent.api)).toMatchObject([
      { recipient: 'kim@tenants.test', action: { args: { body: 'We could not collect 950.' } } },
    ]);
    const [, paid] = await listOf('events', 2, 'type=external_webhook.*');
    expect((await decisions(paid.id))[0].reason).toContain('but it is "invoice.paid"');
  });
});

it('points at the line and column of a fault in a trigger', async () => {
  const source = `name: Odd
steps: [{ end: Done }]
triggers:
  - { type: schedule, cron: '0 9 * * *', timezone: Europe/Helsinky }
  - type: data_change
    collection: leaks
    where: severity =`;
  const { problems } = await ok(api.post('/validate', { source }));
  expect(problems.filter(({ severity }: Body) => severity === 'error')).toMatchObject([
    { code: 'unknown_timezone', line: 4, column: 52, hint: 'Did you mean "Europe/Helsinki"?' },
    { code: 'bad_expression', line: 7, column: 12 },
  ]);
});

it('shows when a schedule fires next', async () => {
  const trigger = { type: 'schedule', cron: '30 7 29 2 *', timezone: 'Asia/Tokyo' };
  const id = await applySteps(api, [{ end: 'Done' }], { trigger });
  const [{ summary, nextFires }] = (await ok(api.get(`/playbooks/${id}`))).startedBy;
  expect(nextFires).toEqual(Array(5).fill(expect.stringMatching(/-02-28T22:30:00.000Z$/)));
  expect(await cli('playbook', 'describe', id)).toMatch(
    new RegExp(`${summary}, Asia/Tokyo\\)\\s+Next +\\d{4}-02-29 07:30, .*\\(Asia/Tokyo\\)`),
  );
});

it("shows a personal schedule's next fires in its owner's zone", async () => {
  const owner = await ok(
    api.post('/users', {
      handle: 'yui',
      email: 'yui@example.com',
      role: 'developer',
      timezone: 'Asia/Tokyo',
    }),
  );
  const scopes = ['hub-protocol.read', 'hub-protocol.write'];
  const { key } = await ok(api.post('/keys', { kind: 'person', userId: owner.id, scopes }));
  const trigger = { type: 'schedule', cron: '30 7 29 2 *' };
  const source = stringifyJson({
    name: 'Leap',
    scope: 'personal',
    trigger,
    steps: [{ end: 'Done' }],
  });
  const { id } = await apply(source, api.withHeaders({ authorization: `Bearer ${key}` }));
  expect((await ok(api.get(`/playbooks/${id}`))).startedBy).toMatchObject([
    {
      nextFiresZone: 'Asia/Tokyo',
      nextFires: Array(5).fill(expect.stringMatching(/-02-28T22:30/)),
    },
  ]);
});

it('gives an active automation a nextRunAt, and takes it back in an edit', async () => {
  const trigger = { type: 'schedule', cron: '30 7 29 2 *' };
  const { id } = await apply(
    stringifyJson({
      kind: 'automation',
      name: 'Leap',
      status: 'active',
      trigger,
      steps: [{ end: 'Done' }],
    }),
  );
  const read = await ok(api.get(`/automations/${id}`));
  expect(read.nextRunAt).toMatch(/-02-29T07:30:00.000Z$/);
  await ok(api.patch(`/automations/${id}`, { ...read, status: 'paused' }));
  expect((await ok(api.get(`/automations/${id}`))).nextRunAt).toBeUndefined();
});

it("gives a run its trigger's params, and keeps a trigger's limits through an edit", async () => {
  const rest = { name: 'Air', variables: { minutes: { type: 'number', required: true } } };
  const airing = { type: 'event', event: 'room.damp', params: { minutes: '15' }, maxRunsPerDay: 1 };
  const steps = [{ end: 'For ${minutes}' }];
  const publish = async () => (await ok(api.post('/events', { type: 'room.damp' }))).events[0].id;
  await applySteps(api, steps, { ...rest, triggers: [airing] });
  const [{ runId }] = await decisions(await publish());
  expect(await ended(api, runId)).toMatchObject({ message: 'For 15', variables: { minutes: 15 } });

  const other = { type: 'event', event: 'room.smoky', params: { minutes: 5 } };
  await applySteps(api, steps, {
    ...rest,
    triggers: [other, { ...airing, params: { minutes: 20 } }],
  });
  expect((await decisions(await publish())).map(({ outcome }) => outcome)).toEqual([
    'no_match',
    'limited',
  ]);
});

it('lists the buttons of a kind, and runs one on a selection', async () => {
  const clerk = await addMember(api, 'tove', 'member');
  const button = (label: string, more: object) => ({
    trigger: { type: 'user_triggered', button_label: label, ...more },
  });
  const steps = [{ end: '{{ trigger.user_id }} chose {{ context.selected_ids | length }}' }];
  const id = await applySteps(
    api,
    steps,
    button('Inspect', { surfaces: ['flat_list', 'dashboard'] }),
  );
  await applySteps(api, steps, button('Renew', { collection: 'leases' }));
  const paused = await applySteps(api, steps, button('Repaint', { collection: 'flats' }));
  await ok(api.post(`/playbooks/${paused}/pause`));

  expect(await listOf('buttons', 1, 'profileSlug=Flats', clerk.api)).toMatchObject([
    { id, label: 'Inspect' },
  ]);
  const { nextCursor } = await ok(api.get('/buttons?limit=1'));
  expect(await listOf('buttons', 1, `cursor=${nextCursor}`)).toMatchObject([{ label: 'Renew' }]);
  expect(await cli('playbook', 'buttons', '--kind', 'lease')).toMatch(/Renew/);

  const { run } = await ok(clerk.api.post(`/playbooks/${id}/run`, { selectedIds: ['a', 'b'] }));
  expect((await ended(api, run.id)).message).toBe(`${clerk.id} chose 2`);
  expect(await cli('playbook', 'run', id, '--selected', 'a,b,c', '--watch')).toContain('chose 3');

  const bulk = await applySteps(api, steps);
  expect(await listOf('buttons', 1, 'profileSlug=shed')).toMatchObject([{ id: bulk }]);
});

describe('workers', () => {
  const withWorkers = (end: string, ...activators: object[]) =>
    applySteps(api, [{ end }], {
      subjectProfile: { profileSlug: 'repair', statusProperty: 'phase' },
      activators,
    });

  it('asks first, once for a record, and runs on approval', async () => {
    await withWorkers('Billed {{ trigger.record.title }}', {
      on: 'enters_status',
      status: 'done',
      unless: { property: 'invoice', present: true },
      maxPendingApprovals: 2,
    });
    const done = { phase: 'done' };
    expect(
      (await decisionOn(await create('repair', 'door', { ...done, invoice: 7 }))).outcome,
    ).toBe('no_match');
    await create('repair', 'roof', { phase: 'open' });
    const { outcome, proposalId } = await decisionOn(await change('roof', done));
    expect(outcome).toBe('proposed');
    await listOf('runs', 0);

    await change('roof', { phase: 'open' });
    expect((await decisionOn(await change('roof', done))).reason).toContain(proposalId);
    expect((await decisionOn(await create('repair', 'gate', done))).outcome).toBe('proposed');
    expect((await decisionOn(await create('repair', 'sink', done))).reason).toContain(
      'maxPendingApprovals',
    );

    await ok(api.post(`/proposals/${proposalId}/approve`));
    expect(await ended(api, proposalId)).toMatchObject({
      status: 'completed',
      message: 'Billed The roof',
    });
  });

  it('fires once when there are enough records, and again after there were too few', async () => {
    const worker = { on: 'count', status: 'open', min: 3, mode: 'run' };
    const id = await withWorkers('{{ context.selected_ids | length }}', worker);
    const open = { phase: 'open' };
    expect((await decisionOn(await create('repair', 'a', open))).reason).toBe(
      'The count is 1, and min is 3.',
    );
    const burst = await Promise.all(['b', 'c', 'd'].map((name) => create('repair', name, open)));
    const outcomes = (await Promise.all(burst.map(decisionOn))).map(({ outcome }) => outcome);
    expect(outcomes.sort()).toEqual(['fired', 'no_match', 'no_match']);

    await ok(api.delete('/entities/a'));
    expect((await decisions('entity:a:2'))[0].reason).toContain('had already reached 3');
    await decisionOn(await change('b', { phase: 'done' }));
    const { runId } = await decisionOn(await create('repair', 'e', open));
    expect(await ended(api, runId)).toMatchObject({ status: 'completed', message: '3' });
    await listOf('runs', 2, `playbookId=${id}`);
  });

  it('asks at a tick, and runs nothing if it is refused', async () => {
    await tick(await withWorkers('Swept', { on: 'schedule', cron: DAILY }), 1);
    const [{ id, action }] = await listOf('proposals', 1);
    expect(action.verb).toBe('playbook.run');
    expect((await ok(api.post(`/proposals/${id}/reject`))).status).toBe('rejected');
    expect((await api.get(`/runs/${id}`)).status).toBe(404);
  });

  it('is turned on and off by its key', async () => {
    const id = await withWorkers('Seen');
    expect(await cli('playbook', 'worker', 'enable', id, 'created', '--mode', 'run')).toMatch(
      /created +on +run/,
    );
    expect(await decisionOn(await create('repair', 'lock'))).toMatchObject({
      outcome: 'fired',
      worker: 'created',
    });
    expect(await cli('playbook', 'worker', 'disable', id, 'created')).toMatch(/created +off +run/);
    expect(await decisionOn(await create('repair', 'bell'))).toMatchObject({
      outcome: 'inactive',
      reason: expect.stringContaining('the worker was off'),
    });

    const enable = (key: string) => api.post(`/playbooks/${id}/workers/enable`, { key });
    expect((await enable('schedule:0 0 31 2 *')).body.problems[0].code).toBe('cron_never_fires');
    expect((await enable('weekly')).body.code).toBe('invalid_worker_key');
    const { startedBy } = await ok(enable('schedule:0 9 * * 1'));
    expect(startedBy[1].worker).toMatchObject({ mode: 'propose', enabled: true });
  });
});

it("keeps a user's personal triggers from other members", async () => {
  const [uma, vik] = await Promise.all(
    ['uma', 'vik'].map((name) => addMember(api, name, 'member')),
  );
  const trigger = { type: 'event', event: 'lift.stuck' };
  const id = await applySteps(api, [{ end: 'Noted' }], { trigger, scope: 'personal' });
  await ok(uma.api.post(`/playbooks/${id}/opt-in`));
  const [event] = (await ok(api.post('/events', { type: 'lift.stuck' }))).events;

  for (const viewer of [api, uma.api]) {
    expect(await decisions(event.id, viewer)).toMatchObject([{ outcome: 'fired', userId: uma.id }]);
  }
  expect(await decisions(event.id, vik.api)).toEqual([]);
});
