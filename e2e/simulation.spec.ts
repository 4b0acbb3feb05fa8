import { createHmac } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DAY_MS, HOUR_MS, stringifyJson } from '@playbus/contracts';
import { type Api, eventually, type Playbus, startMockServer, startPlaybus } from './harness';
import { expectRefusal } from './harness/assertions';
import { applySteps, ended, inNewWorkspace, launch, ok } from './harness/flows';
import { finished, simulate } from './harness/simulations';

let playbus: Playbus;
let api: Api;

const TODAY = Math.floor(Date.now() / DAY_MS) * DAY_MS;
/** Ten whole days that end at the last midnight. */
const PERIOD = { days: 10, until: new Date(TODAY - 1).toISOString() };
const at = (day: number, hour = 0) =>
  new Date(TODAY + (day - 11) * DAY_MS + hour * HOUR_MS).toISOString();

async function load(lines: object[], into = api) {
  const body = lines.map((line) => stringifyJson(line)).join('\n');
  await ok(into.raw('POST', '/import', body, { 'content-type': 'application/x-ndjson' }));
}

async function userWithKey(handle: string, role: string) {
  const { id } = await ok(api.post('/users', { handle, email: `${handle}@yard.example`, role }));
  const scopes = ['hub-protocol.read', 'hub-protocol.write'];
  const { key } = await ok(api.post('/keys', { kind: 'person', userId: id, scopes }));
  return { id, api: api.withKey(key) };
}

const onEvent = (event: string, rest = {}) => ({ type: 'event', event, ...rest });
const draftTo = (recipient: string, body = 'Hello') => ({
  tool: 'draft_for_approval',
  recipient,
  subject: 'From the yard',
  body,
});
const roomy = { rate_limit_per_user: '1000/day', rate_limit_per_recipient: '1000/day' };
const entity = (time: string, id: string, profileSlug: string, properties: object) => ({
  time,
  entity: { id, profileSlug, title: id, properties },
});
const order = (time: string, data = {}, subjectId?: string) => ({
  time,
  type: 'order.placed',
  subjectId,
  data,
});

beforeAll(async () => {
  playbus = await startPlaybus();
});
afterAll(() => playbus?.stop());
beforeEach(async () => {
  api = await inNewWorkspace(playbus.api);
});

it('drafts a deal only on the days when it was stalled, though it is closed today', async () => {
  await load([
    entity(at(0), 'mast', 'deal', { stage: 'open', email: 'Ines <INES@sail.example>' }),
    entity(at(5), 'mast', 'deal', { stage: 'stalled' }),
    entity(at(9, 20), 'mast', 'deal', { stage: 'closed' }),
  ]);
  const source = {
    name: 'Chase',
    trigger: { type: 'schedule', cron: '0 9 * * *' },
    steps: [
      { tool: 'query_collection', collection: 'deals', filter: "stage = 'stalled'" },
      draftTo('{{ step1.deal.email }}', 'About {{ step1.deal.title }}'),
    ],
  };
  const free = await simulate(api, { ...PERIOD, source: { ...source, guardrails: roomy } });
  expect(free.drafts.map((draft) => draft.at)).toEqual([5, 6, 7, 8, 9].map((day) => at(day, 9)));
  expect(free).toMatchObject({ fires: 10, blocked: 0, workload: { total: 5, averagePerDay: 0.5 } });
  expect(free.drafts[0]).toMatchObject({
    recipient: 'ines@sail.example',
    ownerId: free.createdBy,
    message: 'About mast',
    reasoning: { records: [{ id: 'mast' }], steps: [{ summary: 'Found 1 record.' }] },
    toolCalls: [{ verb: 'entity.query' }, { verb: 'email.send', outcome: 'drafted' }],
  });
  expect(free.workload.perDay.map(({ drafts }) => drafts).join('')).toBe('00000111110');

  const limited = await simulate(api, { ...PERIOD, source });
  expect(limited).toMatchObject({ draftCount: 3, blocked: 2 });
  expect(limited.guardrails).toMatchObject([{ guardrail: 'rate_limit_per_recipient', count: 2 }]);
});

it('calls nobody, resolves no secret, and changes no entity, proposal or live limit', async () => {
  const outside = await startMockServer();
  await load([entity(at(0), 'keel', 'part', { stock: 2 }), order(at(3)), order(at(10, 23))]);
  await ok(api.post('/secrets', { name: 'YARD', value: 'hush-hush-42', hosts: ['127.0.0.1'] }));
  const playbookId = await applySteps(
    api,
    [
      { id: 'part', tool: 'entity_read', entityId: 'keel' },
      {
        tool: 'entity_update',
        entityId: 'keel',
        properties: { stock: '{{ steps.part.entity.stock - 1 }}' },
      },
      { id: 'quote', tool: 'fetch', url: outside.url, headers: { key: '{{ secrets.YARD }}' } },
      { tool: 'create_task', title: 'Restock' },
      draftTo('pia@sail.example', '{{ steps.part.entity.stock }} at {{ steps.quote.body.price }}'),
    ],
    { trigger: onEvent('order.placed'), guardrails: { rate_limit_per_recipient: '2/30_days' } },
  );
  const everything = () =>
    Promise.all(
      ['entities', 'proposals?status=all', 'actions', 'runs', 'events'].map((path) =>
        ok(api.get(`/${path}`)),
      ),
    );
  const before = await everything();
  const mocks = { quote: { output: { body: { price: 7 } } } };
  const simulation = await simulate(api, { ...PERIOD, playbookId, mocks });
  expect(simulation.drafts.map(({ message }) => message)).toEqual(['2 at 7', '1 at 7']);
  expect(simulation).toMatchObject({
    mocks: [{ nodeId: 'quote', count: 2 }],
    restsOnMocks: { fires: 0, drafts: 2, actions: 2 },
    actionCount: 6,
  });
  expect((await api.get(`/simulations/${simulation.id}/actions`)).text).not.toContain('hush');
  expect(await everything()).toEqual(before);
  expect(outside.requests).toEqual([]);
  await outside.stop();

  const unmocked = await simulate(api, { ...PERIOD, playbookId });
  expect(unmocked.failures).toEqual([{ count: 2, error: expect.stringContaining('price') }]);
});

it('flags a hot spot, and pages drafts and blocks', async () => {
  await load(Array.from({ length: 240 }, (_, index) => order(at(4, index / 20))));
  const { id, hotSpots, draftCount, blocked } = await simulate(api, {
    ...PERIOD,
    source: {
      trigger: onEvent('order.*'),
      steps: [draftTo('pia@sail.example')],
      guardrails: { ...roomy, rate_limit_per_user: '200/day' },
    },
  });
  expect([draftCount, blocked]).toEqual([200, 40]);
  expect(hotSpots.map(({ kind }) => kind)).toEqual(['recipient', 'approver', 'fires']);
  expect(hotSpots[0]?.message).toBe(
    `240 emails to pia@sail.example on ${at(4).slice(0, 10)}, of which guardrails stop 40.`,
  );
  const first = await ok(api.get(`/simulations/${id}/drafts?limit=150`));
  const rest = await ok(api.get(`/simulations/${id}/drafts?limit=150&cursor=${first.nextCursor}`));
  expect([first.total, rest.drafts.length, rest.nextCursor]).toEqual([200, 50, null]);
  expect((await ok(api.get(`/simulations/${id}/actions?outcome=blocked`))).total).toBe(40);
});

it('follows children of the same file, gates, debounces, agents and workers', async () => {
  await load([
    ...[0, 0.01, 5].map((hour) => order(at(2, hour))),
    entity(at(3), 'leak', 'ticket', { status: 'new' }),
    entity(at(4), 'rust', 'ticket', { status: 'new' }),
  ]);
  const parent = {
    name: 'Parent',
    trigger: onEvent('order.placed', { debounce: '10m' }),
    steps: [{ wait: '2d' }, { playbook: 'Child' }],
  };
  const child = {
    name: 'Child',
    steps: [
      { id: 'words', agent: 'analyst', instructions: 'Write a line.' },
      { approve: 'Send it?' },
      {
        tool: 'send_email',
        to: 'pia@sail.example',
        subject: 'Hi',
        body: '{{ steps.words.result }}',
      },
    ],
  };
  const source = [parent, child].map((one) => stringifyJson(one)).join('\n---\n');
  const family = await simulate(api, { ...PERIOD, source });
  expect(family).toMatchObject({ fires: 3, runs: { completed: 4 }, draftCount: 0 });
  expect(family.workload.perDay[4]).toMatchObject({ approvals: 2 });
  expect(family.actions).toContainEqual({ verb: 'email.send', count: 2 });
  expect(family.mocks).toMatchObject([{ definitionName: 'Child', nodeId: 'words', count: 2 }]);

  const worked = await simulate(api, {
    ...PERIOD,
    source: {
      subjectProfile: { profileSlug: 'ticket' },
      activators: [{ on: 'created' }, { on: 'count', status: 'new', min: 2, mode: 'run' }],
      steps: [{ tool: 'notify_user', body: 'Look' }],
    },
  });
  expect(worked).toMatchObject({ fires: 3, runs: { completed: 3 }, workload: { total: 2 } });
});

it('queues runs under a concurrency limit, and skips ticks that overlap', async () => {
  await load([0, 1, 2].map((hour) => order(at(2, hour))));
  const steps = [{ wait: '36h' }, draftTo('pia@sail.example')];
  const trigger = onEvent('order.placed', { concurrency: 1 });
  const queued = await simulate(api, { ...PERIOD, source: { trigger, steps, guardrails: roomy } });
  expect(queued.drafts.map((draft: any) => draft.at)).toEqual([at(2, 36), at(2, 72), at(2, 108)]);

  const daily = { type: 'schedule', cron: '0 6 * * *', timezone: 'UTC', overlap: 'skip' };
  const source = { trigger: daily, steps, guardrails: roomy };
  expect(await simulate(api, { ...PERIOD, source })).toMatchObject({
    fires: 10,
    runs: { completed: 5, skipped: 5 },
    guardrails: [{ guardrail: 'overlap', stops: 'runs', count: 5 }],
  });
});

it('suppresses a repeated notification by the simulated day', async () => {
  await load([at(2, 1), at(2, 2), at(3, 1)].map((time) => order(time)));
  const steps = [
    { id: 'tell', tool: 'notification', title: 'An order', dedupe: true },
    { if: "steps.tell.status = 'sent'", then: [draftTo('pia@sail.example')] },
  ];
  const source = { trigger: onEvent('order.placed'), steps, guardrails: roomy };
  const { drafts } = await simulate(api, { ...PERIOD, source });
  expect(drafts.map((draft: any) => draft.at)).toEqual([at(2, 1), at(3, 1)]);
});

it('holds a send for its window, and stops it if its recipient opts out meanwhile', async () => {
  await load([
    order(at(2), { buyer: 'pia@sail.example' }),
    order(at(3), { buyer: 'ole@sail.example' }),
    entity(at(3, 0.05), 'u1', 'unsubscribe', { email: 'ole@sail.example' }),
  ]);
  const to = '{{ trigger.payload.data.buyer }}';
  const playbookId = await applySteps(
    api,
    [{ tool: 'send_email', to, subject: 'Hi', body: 'Thanks' }],
    {
      trigger: onEvent('order.placed'),
      guardrails: { exclude_recipients_in: ['unsubscribes'] },
    },
  );
  await ok(api.post('/policy/rules', { verb: 'email.send', tier: 'auto_with_undo' }));
  const simulation = await simulate(api, { ...PERIOD, playbookId });
  expect(simulation).toMatchObject({ draftCount: 0, blocked: 1, workload: { total: 0 } });
  const { actions } = await ok(api.get(`/simulations/${simulation.id}/actions?outcome=performed`));
  expect(actions).toMatchObject([{ recipient: 'pia@sail.example', at: at(2, 1 / 12) }]);
});

it('sorts as a live query does, and reads back the roles and relations that it wrote', async () => {
  const ranks = [10, '9', 'b', true, null, '2026-05-01', 'a', -1];
  await load([
    ...ranks.map((rank, index) => entity(at(0, index), `p${index}`, 'part', { rank })),
    order(at(2)),
    order(at(3)),
  ]);
  const steps = [
    { id: 'all', tool: 'query_collection', collection: 'parts', sort: 'rank desc' },
    { id: 'role', tool: 'facet_attach', entityId: 'p0', facetSlug: 'spare' },
    { tool: 'relation_create', fromEntityId: 'p0', toEntityId: 'p3', relationType: 'fits' },
    { id: 'near', tool: 'related_entities', entityId: 'p0' },
    {
      tool: 'notify_user',
      body: '{{ steps.all.entities[*].id }} {{ steps.near.entities[*].id }} {{ steps.role.status }}',
    },
  ];
  const playbookId = await applySteps(api, steps, { trigger: onEvent('order.placed') });
  const { id } = await simulate(api, { ...PERIOD, playbookId });
  const { actions } = await ok(api.get(`/simulations/${id}/actions`));
  for (let time = 0; time < 2; time++) await ended(api, await launch(api, playbookId));
  const { notifications } = await ok(api.get('/notifications'));
  expect(notifications).toHaveLength(2);
  expect(actions.flatMap(({ message }: any) => message ?? [])).toEqual(
    notifications.map(({ body }: any) => body).reverse(),
  );
});

it('fires on webhooks, and judges a verb that is called by its name', async () => {
  const { url, secret } = await ok(api.post('/webhook-sources', { name: 'till', scheme: 'hmac' }));
  const body = stringifyJson({ event: 'sale', buyer: 'pia@sail.example' });
  const signature = createHmac('sha256', secret).update(body).digest('hex');
  const path = new URL(url, playbus.url).pathname;
  await ok(api.raw('POST', path, body, { 'x-synap-signature': signature }));
  const input = { to: '{{ trigger.body.buyer }}', subject: 'Receipt', body: 'Paid' };
  const simulation = await simulate(api, {
    source: {
      trigger: { type: 'webhook', source: 'till', event: 'sale' },
      steps: [{ tool: 'capability', verbId: 'send_email', inputMapping: input }],
    },
  });
  expect(simulation).toMatchObject({
    runs: { completed: 1 },
    drafts: [{ verb: 'email.send', recipient: 'pia@sail.example' }],
  });
});

it('compares an edit with the saved version, also at the command line', async () => {
  const sizes = [1, 5, 9].map((size) => order(at(size), { size }));
  await load(sizes, playbus.api);
  const version = (size: object, body: string) => ({
    name: 'Thank',
    trigger: onEvent('order.placed', { filters: { size } }),
    steps: [draftTo('n{{ trigger.payload.data.size }}@sail.example', body)],
  });
  await ok(playbus.api.post('/apply', { source: stringifyJson(version({ $lt: 6 }, 'Thanks')) }));
  const file = join(playbus.folder, 'thank.json');
  writeFileSync(file, stringifyJson(version({ $gt: 4 }, 'Many thanks')));
  const { stdout } = await playbus.cli(['simulate', file, '--compare']);
  expect(stdout).toContain('1 added, 1 removed, 1 changed, 0 the same');
  expect(stdout).toMatch(new RegExp(`${at(5).slice(0, 10)} +1 +█{40}`));
  const saved = await playbus.cli(['simulate', 'thank', '--compare-with', '1', '--json']);
  expect(JSON.parse(saved.stdout).comparison).toMatchObject({ unchanged: 2, changed: 0 });
  expect((await playbus.cli(['simulate', 'nothing'])).stderr).toContain('no file, playbook or');
});

it('shows a developer only their own, and a member nothing', async () => {
  const [dev, member] = [await userWithKey('dev', 'developer'), await userWithKey('mo', 'member')];
  const playbookId = await applySteps(api, [{ tool: 'draft_for_approval', body: 'Your day' }], {
    trigger: { type: 'schedule', cron: '0 7 * * *' },
    scope: 'personal',
  });
  await ok(member.api.post(`/playbooks/${playbookId}/opt-in`));
  const owners = ({ workload }: any) => workload.perUser.map(({ handle }: any) => handle);
  const byAdmin = await simulate(api, { ...PERIOD, playbookId });
  expect(owners(byAdmin)).toEqual(['mo']);
  expect(owners(await simulate(dev.api, { ...PERIOD, playbookId }))).toEqual(['dev']);
  expect((await dev.api.get(`/simulations/${byAdmin.id}/drafts`)).status).toBe(404);
  expect((await playbus.api.get(`/simulations/${byAdmin.id}`)).status).toBe(404);
  expect((await ok(dev.api.get('/simulations'))).total).toBe(1);
  expect((await member.api.post('/simulations', { playbookId })).status).toBe(403);

  expectRefusal(await api.post('/simulations', {}), 400, 'exactly one');
  expectRefusal(await api.post('/simulations', { playbookId, days: 400 }), 400, '366');
  expectRefusal(
    await api.post('/simulations', { playbookId, compare: true }),
    400,
    'first version',
  );
  expectRefusal(await api.post('/simulations', { source: 'steps: [{tool: no}]' }), 400, '"no"');
});

it('keeps the latest 50 of a workspace', async () => {
  const source = { trigger: onEvent('order.placed'), steps: [{ say: 'Hi' }] };
  const oldest = await simulate(api, { days: 1, source });
  for (let round = 0; round < 5; round++)
    await Promise.all(Array.from({ length: 10 }, () => simulate(api, { days: 1, source })));
  // Pruning comes at the start, and then each minute.
  await playbus.restart();
  await eventually(async () => (await api.get(`/simulations/${oldest.id}`)).status === 404);
  expect((await ok(api.get('/simulations'))).total).toBe(50);
});

it('can be cancelled, and starts over after a stop', async () => {
  const start = async (cron: string) => {
    const trigger = { type: 'schedule', cron };
    const source = stringifyJson({ trigger, steps: [{ tool: 'notify_user', body: 'Tick' }] });
    return (await ok(api.post('/simulations', { source, days: 366, until: PERIOD.until }))).id;
  };
  const endless = await start('* * * * *');
  await eventually(async () => (await ok(api.get(`/simulations/${endless}`))).progress > 0);
  expect((await ok(api.post(`/simulations/${endless}/cancel`))).status).toBe('cancelled');

  const id = await start('*/20 * * * *');
  await playbus.restart();
  expect(await finished(api, id)).toMatchObject({ status: 'completed', fires: 366 * 72 });
  expect((await ok(api.get(`/simulations/${id}/actions`))).total).toBe(10_000);
  expect((await finished(api, endless)).status).toBe('cancelled');
  expectRefusal(await api.post(`/simulations/${id}/cancel`), 409, 'completed');
});
