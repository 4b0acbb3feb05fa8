import { STEP_KINDS, stepCatalog } from '@playbus/steps';
import { flowOf, graph } from '../testing/definitions';
import { ok, TestRun } from '../testing/test-run';

const payload = { subjectId: 'e1', timestamp: '2027-02-01T00:00:00Z', n: 6, tags: ['b', 'a', 'b'] };
const start = { automation: { id: 'auto', state: { seen: 1 } }, constants: { on_call: 'ada' } };

/** Runs one node, and answers its effect with the mock result of its kind. */
function runNode(type, data) {
  const run = new TestRun(flowOf(graph({ it: [type, data] }, 'start > it')), payload, start);
  const { kind, input } = run.records[1];
  return run.finish(() => ok(STEP_KINDS.get(kind).mock(input)));
}

const output = (outputType, config) => ['output', { outputType, config, label: 'Do it' }];

it.each([
  ['compute', { operation: 'add', left: 0.1, right: '0.2' }, { result: 0.3 }],
  [
    'compute',
    { operation: 'coalesce', values: ['{{trigger.payload.gone}}', 'x', '{{trigger.payload.n}}'] },
    { result: 6 },
  ],
  ['compute', { operation: 'now' }, { result: '2027-02-01T00:00:00.000Z' }],
  ['transform', { expression: '{{trigger.payload.tags}} | unique | slice:1' }, { result: ['b'] }],
  [
    'select',
    { when: 'trigger.payload.n > 5', ifTrue: null, ifFalse: '{{trigger.payload.gone}}' },
    { value: null },
  ],
  ['select', { when: 0, ifTrue: 1, ifFalse: 2 }, { value: 2 }],
  [
    'delay',
    { duration: '1h' },
    { status: 'delayed', duration: '1h', resumeAfter: '2027-03-01T10:00:00.000Z' },
  ],
  [
    'guard',
    {
      checks: [
        { path: 'trigger.payload.tags', minLength: 3, arrayIncludes: 'a' },
        { path: 'trigger.payload.gone', exists: false },
        {
          anyOf: [
            { path: 'trigger.payload.n', equals: 5 },
            { path: 'trigger.payload.n', equals: 6 },
          ],
        },
      ],
    },
    { status: 'passed', checks: 3 },
  ],
  [...output('notification', {}), { status: 'skipped' }],
  [
    ...output('entity_create', { name: 'N', dedupeBy: 'email' }),
    { status: 'skipped', reason: 'The property "email" is empty.' },
  ],
])('%s %j needs no effect', (type, data, result) => {
  const run = runNode(type, data);
  expect([run.asked, run.output('it')]).toEqual([[], result]);
});

it.each([
  ['compute', { operation: 'divide', left: 1, right: 0 }, 'failed', 'divides by zero'],
  [
    'select',
    { when: '{{trigger.payload.n}}', ifTrue: 1, ifFalse: 2 },
    'failed',
    'true, false, 1 or 0',
  ],
  [
    'guard',
    { checks: [{ path: 'trigger.payload.n', equals: '6', message: 'Not {{trigger.payload.n}}' }] },
    'blocked_by_policy',
    'Not 6',
  ],
])('%s %j ends the run', (type, data, status, reason) => {
  expect(runNode(type, data).progress).toMatchObject({
    status,
    error: expect.stringContaining(reason),
  });
});

it.each([
  [
    'fetch',
    { method: 'get', url: 'https://api.test', headers: {}, body: '' },
    'http.request',
    { method: 'GET' },
  ],
  [
    'claim',
    { namespace: 'mail', key: '{{trigger.payload.n}}' },
    'claim.take',
    { namespace: 'mail', key: '6' },
  ],
  [
    'query',
    { profileSlug: 'a', filter: { profileSlug: 'b' }, orderBy: 'n', limit: '5' },
    'entity.query',
    { kind: 'b', sort: [{ field: 'n', direction: 'desc' }], limit: 5 },
  ],
  [
    'query_collection',
    { collection: 'deals', sort: 'amount DESC, title' },
    'entity.query',
    {
      sort: [
        { field: 'amount', direction: 'desc' },
        { field: 'title', direction: 'asc' },
      ],
    },
  ],
  [
    'update_records',
    { collection: 'deals', filter: 'true', set: { a: 1 } },
    'entity.query',
    { kind: 'deals' },
  ],
  [
    'entity_read',
    { entityId: { mode: 'bound', value: [{ id: 'e2' }] } },
    'entity.look_up',
    { id: 'e2' },
  ],
  [
    'related_entities',
    { entityId: 'e1', relationTypes: ['owns'] },
    'entity.related',
    { direction: 'both', relationTypes: ['owns'] },
  ],
  [
    'runs_query',
    { status: 'failed, cancelled', since: '1d' },
    'run.query',
    { statuses: ['failed', 'cancelled'], since: '2027-02-28T09:00:00.000Z', limit: 20 },
  ],
  [
    'playbook_run',
    { playbookId: 'p1', playbookName: 'P', mode: 'run', paramsMapping: { entityId: 'e9' } },
    'playbook.run',
    { playbook: 'p1', subjectId: 'e9' },
  ],
  [
    'notify_user',
    { recipient: 'on_call', message: 'Hi' },
    'notification.create',
    { user: 'ada', body: 'Hi' },
  ],
  [
    'notify_user',
    { user_id: 'ben', title: 'Hi' },
    'notification.create',
    { user: 'ben', title: 'Hi' },
  ],
  [
    'create_task',
    { title: 'Call', assignee: 'ben', due_date: '{{ today + 1 }}' },
    'entity.create',
    { profileSlug: 'task', properties: { assignee: 'ben', due_date: '2027-03-02' } },
  ],
  [
    ...output('notification', { message: 'Hi', priority: 'high' }),
    'notification.create',
    { title: 'Automation notification', body: 'Hi' },
  ],
  [...output('entity_create', { name: 'N' }), 'entity.create', { profileSlug: 'note', title: 'N' }],
  [
    ...output('entity_update', { entityId: 'e1', properties: { a: 1 } }),
    'entity.update',
    { id: 'e1', properties: { a: 1 } },
  ],
  [
    ...output('facet_attach', { entityId: 'e1', facetSlug: 'lead' }),
    'entity_facet.attach',
    { entityId: 'e1', slug: 'lead' },
  ],
  [
    ...output('facet_update', { facetId: 'f1', status: 'won' }),
    'entity_facet.update',
    { facetId: 'f1', status: 'won' },
  ],
  [
    ...output('facet_detach', { entityId: 'e1', facetSlug: 'lead' }),
    'entity_facet.detach',
    { slug: 'lead' },
  ],
  [
    ...output('relation_create', { fromEntityId: 'a', toEntityId: 'b', relationType: 'owns' }),
    'relation.create',
    { sourceEntityId: 'a', dedupe: true },
  ],
  [
    ...output('webhook', { url: 'https://api.test', headers: { key: 'k' } }),
    'http.request',
    { method: 'POST', body: '{"url":"https://api.test"}' },
  ],
  [
    ...output('channel_message', { content: 'Hi' }),
    'channel_message.create',
    { channelId: 'automation:auto' },
  ],
  [
    ...output('channel_message', { content: 'Hi', channelType: 'subjectEntity' }),
    'channel_message.create',
    { channelId: 'entity:e1' },
  ],
  [
    ...output('set_state', { seen: '{{ automation.state.seen + 1 }}' }),
    'state.set',
    { values: { seen: 2 } },
  ],
])('%s %j asks for %s, and gives only the fields that it declares', (type, data, verb, args) => {
  const run = runNode(type, data);
  expect(run).toMatchObject({
    asked: [{ verb: { name: verb }, args }],
    progress: { status: 'completed' },
  });
  const declared = Object.keys(STEP_KINDS.get(run.records[1].kind).output);
  expect(declared).toEqual(expect.arrayContaining(Object.keys(run.output('it'))));
});

it('shows new state to later steps, and asks for what must be loaded', () => {
  const flow = flowOf([
    { tool: 'set_state', values: { b: 2 } },
    { say: '{{ automation.state.seen }} {{ automation.state.b }} {{ on_call }}' },
  ]);
  expect(flow.needs).toMatchObject({ constants: ['on_call'], state: true });
  expect(new TestRun(flow, {}, start).finish().progress.message).toBe('1 2 ada');
});

it('lists every kind with a JSON Schema that has all its spellings', () => {
  const catalog = JSON.parse(JSON.stringify(stepCatalog()));
  expect(catalog.map(({ type }) => type)).toEqual([...STEP_KINDS.keys()]);
  const schemaOf = (name) => catalog.find(({ type }) => type === name).input;
  expect(schemaOf('update_records').required).toEqual(['collection', 'filter', 'set']);
  expect(Object.keys(schemaOf('notify_user').properties)).toEqual([
    'user_id',
    'recipient',
    'title',
    'body',
    'message',
    'link',
  ]);
});

it("takes Synap's scope on a query, and keeps systemData as a property", () => {
  expect(runNode('query', { profileSlug: 'boat', scope: 'pod' }).output('it').count).toBe(0);
  const config = { title: 'Heron', properties: { berth: 4 }, systemData: { from: 'log' } };
  expect(runNode(...output('entity_create', config)).asked[0].args.properties).toEqual({
    berth: 4,
    systemData: { from: 'log' },
  });
});

it('follows every relation when no types are listed, and none when the data gives none', () => {
  const asked = (relationTypes) =>
    runNode('related_entities', { entityId: 'e1', relationTypes }).asked[0].args.relationTypes;
  expect(asked([])).toBeUndefined();
  expect(asked(['owns'])).toEqual(['owns']);
  expect(asked('{{ trigger.payload.tags | slice: 0 }}')).toEqual([]);
});
