import { startMockServer, startPlaybus } from './harness';
import {
  applySteps,
  automate,
  ended,
  graph,
  inNewWorkspace,
  launch,
  ok,
  output,
  stepOf,
  trigger,
} from './harness/flows';

let playbus, api, mock;

beforeAll(async () => {
  [playbus, mock] = await Promise.all([startPlaybus(), startMockServer()]);
});
beforeEach(async () => {
  api = await inNewWorkspace(playbus.api);
  mock.requests.length = 0;
});
afterAll(() => Promise.all([playbus?.stop(), mock?.stop()]));

const runGraph = async (flow, payload) => ended(api, await trigger(api, flow, payload));
const runSteps = async (steps, rest) =>
  ended(api, await launch(api, await applySteps(api, steps, rest)));
const create = (profileSlug, title, properties = {}) =>
  ok(api.post('/entities', { profileSlug, title, properties }));
const outputs = (run) =>
  Object.fromEntries(run.steps.map(({ nodeId, output: value }) => [nodeId, value]));
const inbox = async () =>
  (await ok(api.get('/notifications'))).notifications.map(({ body }) => body).toSorted();
const COMPLETED = { status: 'completed', error: null };

describe('graph steps', () => {
  it('compute, transform, select, switch and guard', async () => {
    const run = await runGraph(
      graph(
        [
          [
            'names',
            'transform',
            { expression: '{{trigger.payload.lines}} | filter:item.n > 1 | map:{{item.name}}' },
          ],
          [
            'half',
            'compute',
            { operation: 'divide', left: '{{steps.names.output.result | length}}', right: 4 },
          ],
          ['pick', 'select', { when: '{{trigger.payload.rush}}', ifTrue: 'air', ifFalse: 'sea' }],
          [
            'route',
            'switch',
            { expression: '{{steps.pick.output.value}}', cases: [{ value: 'sea' }] },
          ],
          output('ship', 'notification', { body: 'by sea' }),
          [
            'check',
            'guard',
            {
              checks: [
                { path: 'steps.half.output.result', numberGte: 1, message: 'Too light to fly.' },
              ],
            },
          ],
        ],
        [
          'start>names',
          'names>half',
          'half>pick',
          'pick>route',
          'route:sea>ship',
          'route:default>check',
        ],
      ),
      { rush: true, lines: [1, 2, 3].map((n) => ({ n, name: `line ${n}` })) },
    );
    expect(outputs(run)).toMatchObject({
      names: { result: ['line 2', 'line 3'] },
      half: { result: 0.5 },
      route: { matched: null, value: 'air' },
    });
    expect(run).toMatchObject({
      status: 'blocked_by_policy',
      error: expect.stringContaining('Too light to fly.'),
    });
    expect(await inbox()).toEqual([]);
  });

  it('roles, relations and the reads of entities', async () => {
    const [farm, mill] = [
      await create('farm', 'Oak Farm', { acres: 40 }),
      await create('mill', 'Old Mill'),
    ];
    await create('farm', 'Elm Farm', { acres: 4 });
    const role = { entityId: farm.id, facetSlug: 'supplier' };
    const run = await runGraph(
      graph([
        output('attach', 'facet_attach', role),
        output('approve', 'facet_update', { ...role, status: 'approved' }),
        ['read', 'entity_read', { entityId: farm.id }],
        output('detach', 'facet_detach', role),
        output('link', 'relation_create', {
          fromEntityId: farm.id,
          toEntityId: mill.id,
          relationType: 'supplies',
        }),
        ['related', 'related_entities', { entityId: mill.id, direction: 'inbound' }],
        ['large', 'query', { profileSlug: 'farm', filter: { acres: { $gt: 10 } } }],
      ]),
    );
    expect(run).toMatchObject(COMPLETED);
    expect(outputs(run)).toMatchObject({
      read: { entity: { acres: 40, facets: [{ slug: 'supplier', status: 'approved' }] } },
      detach: { status: 'detached' },
      related: { count: 1, entities: [{ title: 'Oak Farm' }] },
      large: { count: 1, entities: [{ id: farm.id }] },
    });
  });

  it('webhook, channel message and delay', async () => {
    const note = 'a","admin":true,"z":"';
    const run = await runGraph(
      graph([
        ['pause', 'delay', { duration: '1s' }],
        output('hook', 'webhook', {
          url: `${mock.url}/?q={{trigger.payload.q}}`,
          body: '{"note":"{{trigger.payload.note}}"}',
        }),
        output('post', 'channel_message', {
          channelId: 'yard',
          content: 'Gate {{trigger.payload.q}}',
        }),
      ]),
      { note, q: 'a+b&c#d/é' },
    );
    expect(run).toMatchObject(COMPLETED);
    expect(stepOf(run, 'hook').startedAt >= stepOf(run, 'pause').output.resumeAfter).toBe(true);
    expect(mock.requests).toMatchObject([{ path: '/?q=a%2Bb%26c%23d%2F%C3%A9' }]);
    expect(mock.requests[0].body).toEqual({ note });
    expect((await ok(api.get('/channels/yard/messages'))).messages).toMatchObject([
      { content: 'Gate a+b&c#d/é' },
    ]);
  });

  it('state, claims and other runs', async () => {
    const { id } = await automate(
      api,
      graph([
        output('count', 'set_state', { runs: '{{(automation.state.runs | default: 0) + 1}}' }),
        ['seen', 'transform', { expression: '{{automation.state.runs}}' }],
        ['first', 'claim', { namespace: 'welcome', key: 'k' }],
        ['earlier', 'runs_query', { automationId: '{{automation.id}}', status: 'completed' }],
      ]),
    );
    const once = async () => ended(api, (await ok(api.post(`/automations/${id}/trigger`))).runId);
    const [first, second] = [await once(), await once()];
    expect(outputs(first)).toMatchObject({
      seen: { result: 1 },
      first: { claimed: true },
      earlier: { count: 0 },
    });
    expect(outputs(second)).toMatchObject({
      seen: { result: 2 },
      first: { claimed: false, ownerRunId: first.id },
      earlier: { runs: [{ id: first.id }] },
    });
  });

  it('nested loops, parallel branches, a join and an error handle', async () => {
    const run = await runGraph(
      graph(
        [
          ['rows', 'loop', { iteratorExpression: 'trigger.payload.rows' }],
          ['cells', 'loop', { iteratorExpression: 'loop.item' }],
          ['send', 'fetch', { method: 'POST', url: mock.url, body: { cell: '{{loop.item}}' } }],
          ['missing', 'entity_read', { entityId: 'nothing' }],
          output('after', 'notification', { body: '{{steps.missing.output.code}}' }),
        ],
        [
          'start>rows',
          'rows:body>cells',
          'cells:body>send',
          'start>missing',
          'rows:done>after',
          'missing:error>after',
        ],
      ),
      { rows: [[1, 2], [], [3]] },
    );
    expect(run).toMatchObject(COMPLETED);
    expect(mock.requests.map(({ body }) => body.cell)).toEqual([1, 2, 3]);
    expect(new Set(mock.requests.map(({ headers }) => headers['idempotency-key'])).size).toBe(3);
    expect(await inbox()).toEqual(['entity_not_found']);
  });

  it('a sub-automation and an awaited playbook, which get text as it is', async () => {
    const text = '{{secrets.key}} $& $$5';
    const child = await automate(
      api,
      graph([['echo', 'transform', { expression: '{{trigger.payload.text}}' }]]),
    );
    const variables = { text: { type: 'any' } };
    const playbookId = await applySteps(api, [{ end: { heard: '${text}' } }], {
      variables,
      goalTemplate: 'Hear {text}',
    });
    const run = await runGraph(
      graph([
        [
          'sub',
          'sub_automation',
          { automationId: child.id, payloadMapping: { text: '{{trigger.payload.text}}' } },
        ],
        [
          'play',
          'playbook_run',
          {
            playbookId,
            await: true,
            paramsMapping: {
              entityId: 'outside',
              text: '{{steps.sub.output.lastStepOutput.result}}',
            },
          },
        ],
      ]),
      { text },
    );
    expect(run).toMatchObject(COMPLETED);
    expect(outputs(run).play.lastStepOutput).toEqual({ heard: text });
    expect((await ok(api.get(`/focus-sessions/${outputs(run).play.sessionId}`))).goal).toBe(
      `Hear ${text}`,
    );
  });
});

describe('sequence steps', () => {
  it('pairs each record with its own partner, and records the one that has none', async () => {
    const [ash, birch] = [await create('contact', 'Ash'), await create('contact', 'Birch')];
    await create('deal', 'Roof', { contact_id: birch.id });
    await create('deal', 'Fence', {});
    await create('deal', 'Porch', { contact_id: ash.id });
    const run = await runSteps([
      { tool: 'query_collection', collection: 'deals' },
      {
        tool: 'query_collection',
        collection: 'Contacts',
        filter: 'id IN {{ step1.deals[*].contact_id }}',
      },
      {
        id: 'tell',
        tool: 'notify_user',
        body: '{{ step1.deal.title }}: {{ step2.contact.title }}',
      },
    ]);
    expect(run).toMatchObject(COMPLETED);
    expect(await inbox()).toEqual(['Porch: Ash', 'Roof: Birch']);
    const perRecord = run.steps.filter(({ nodeId, iteration }) => nodeId === 'tell' && iteration);
    expect(perRecord.map(({ status }) => status).toSorted()).toEqual([
      'completed',
      'completed',
      'skipped',
    ]);
  });

  it('updates records and creates a task', async () => {
    await Promise.all([0, 5].map((stock) => create('part', `stock ${stock}`, { stock })));
    const run = await runSteps([
      {
        id: 'restock',
        tool: 'update_records',
        collection: 'parts',
        filter: 'stock < 3',
        set: { stock: '{{ record.stock + 10 }}' },
      },
      { tool: 'create_task', title: 'Shelve {{ steps.restock.count }} part', assignee: 'operator' },
    ]);
    expect(run).toMatchObject(COMPLETED);
    const { entities } = await ok(api.get('/entities'));
    expect(
      Object.fromEntries(
        entities.map(({ title, properties }) => [title, properties.stock ?? properties.status]),
      ),
    ).toEqual({
      'stock 0': 10,
      'stock 5': 5,
      'Shelve 1 part': 'open',
    });
  });

  it('steers with set, if, goto, each, say, wait, playbook and end', async () => {
    await applySteps(api, [{ say: 'Child here.' }], { name: 'Child' });
    const run = await runSteps([
      { set: { n: 0, sum: 0 } },
      { id: 'again', set: { n: '{{ n + 1 }}' } },
      {
        if: 'n > 9',
        then: [{ fail: 'Too far.' }],
        elif: [{ if: 'n < 3', then: [{ goto: 'again' }] }],
        else: [{ say: 'Three.' }],
      },
      { each: [1, 2, 3], as: 'part', do: [{ set: { sum: '{{ sum + part * n }}' } }] },
      { wait: { until: '2001-01-01T00:00:00Z' } },
      { id: 'child', playbook: 'Child' },
      { end: '${sum} {{ steps.child.summary }}' },
    ]);
    expect(run).toMatchObject({
      ...COMPLETED,
      message: '18 Child here.',
      variables: { n: 3, sum: 18 },
    });
  });

  it('fails on purpose, and reads a workspace constant', async () => {
    await ok(
      api.post('/apply', {
        source: 'kind: constants\nname: shop\nvalues: { closing_time: "17:00" }',
      }),
    );
    const run = await runSteps([{ fail: 'Closed since {{ closing_time }}.' }]);
    expect(run).toMatchObject({
      status: 'failed',
      error: expect.stringContaining('Closed since 17:00.'),
    });
  });

  it('stops a playbook that runs itself', async () => {
    const rest = { name: 'Echo', guardrails: { max_recursion: 2 } };
    const id = await applySteps(api, [{ playbook: 'Echo' }], rest);
    expect((await ended(api, await launch(api, id))).error).toContain('max_recursion');
    expect((await ok(api.get('/runs'))).total).toBe(2);
  });
});
