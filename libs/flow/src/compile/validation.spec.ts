import { hasErrors, isJsonObject } from '@playbus/contracts';
import { STEP_KINDS } from '@playbus/steps';
import fc from 'fast-check';
import { call, compiled, get, graph } from '../testing/definitions';
import { ok, TestRun } from '../testing/test-run';

const constants = { names: ['finance_lead'], complete: true };
const node = (type, data) => graph({ a: [type, data] }, 'start > a');
const loop = ['loop', { iteratorExpression: '[1]' }];
const test = ['condition', { expression: 'true' }];

it.each([
  ['flow_not_object', '', 'text', 'object'],
  ['nodes_not_array', 'nodes', { edges: [] }, 'list'],
  ['node_missing_id', 'nodes[0].id', { nodes: [{ type: 'trigger' }] }, 'text'],
  ['duplicate_node_id', '[1].id', [get('a', { id: 'x' }), get('b', { id: 'x' })], '"x"'],
  ['unknown_node_type', 'nodes[1].type', node('fetsh'), 'Did you mean "fetch"?'],
  ['unknown_tool', '[0].tool', [{ tool: 'notify_usr' }], 'Did you mean "notify_user"?'],
  ['unknown_step_kind', '[0].wiat', [{ wiat: '1s' }], 'Did you mean "wait"?'],
  [
    'output_bad_outputType',
    'nodes[1].data.outputType',
    node('output', { outputType: 'notifcation' }),
    '"notification"',
  ],
  ['unsupported', 'nodes[1].type', node('command', { prompt: 'x' }), '"command"'],
  ['unsupported', 'nodes[1].data.outputType', node('output', { outputType: 'command' }), 'command'],
  ['unsupported', '[0].tool', [{ tool: 'messages_query' }], '"messages_query"'],
  ['unsupported', '[0].command', [{ command: 'ls' }], '"command"'],
  ['unsupported', '[0].command', [get('a', { command: true })], 'command'],
  ['unknown_field', '[0].heders', [get('a', { heders: {} })], 'Did you mean "headers"?'],
  ['unknown_field', '[0].esle', [{ if: 'true', then: [], esle: [] }], 'esle'],
  ['unknown_field', '[0].wait.timout', [{ wait: { event: 'a.b', timout: '1s' } }], '"timeout"'],
  ['unknown_field', '[0].retry.atempts', [get('a', { retry: { atempts: 2 } })], '"attempts"'],
  [
    'unknown_field',
    'nodes[1].data.config.titel',
    node('output', { outputType: 'notification', config: { titel: 'x' } }),
    '"title"',
  ],
  [
    'unknown_field',
    'nodes[1].data.checks[0].equal',
    node('guard', { checks: [{ path: 'trigger', equal: 1 }] }),
    '"equals"',
  ],
  ['unknown_field', '[1].say', [get('a'), { say: '{{ step1.output.bdy }}' }], '"body"'],
  ['unknown_field', '[0].say', [{ say: '{{ context.userid }}' }], '"user_id"'],
  [
    'duplicate_field',
    '[0].message',
    [{ tool: 'notify_user', body: 'a', message: 'b' }],
    'same field',
  ],
  ['missing_field', 'nodes[1].data.url', node('fetch', {}), 'url'],
  [
    'missing_field',
    '[0].filter',
    [{ tool: 'update_records', collection: 'a', filter: '', set: {} }],
    'filter',
  ],
  ['missing_field', '[0].then', [{ if: 'true' }], 'then'],
  ['condition_missing_expression', 'nodes[1].data.expression', node('condition', {}), 'expression'],
  ['invalid_field', '[0].method', [get('a', { method: 'PSOT' })], 'one of GET, HEAD, POST'],
  ['invalid_field', '[0].wait', [{ wait: 30 }], 'a duration such as'],
  ['invalid_field', '[0].body', [get('a', { body: 'x' })], 'POST'],
  ['invalid_field', '[0].say', [{ say: { '{ x }': null } }], 'in quotes'],
  ['invalid_name', '[0].set.steps', [{ set: { steps: 1 } }], 'steps'],
  ['bad_expression', '[0].then[0].if', [{ if: 'true', then: [{ if: '1 >', then: [] }] }], ''],
  ['bad_pattern', '[0].wait.event', [{ wait: { event: 'a..b' } }], 'pattern'],
  ['edge_bad_target', 'edges[0].target', graph({ first: call('a') }, 'start > frist'), '"first"'],
  [
    'condition_bad_handle',
    'edges[1].sourceHandle',
    graph({ test, a: call('a') }, 'start > test:maybe > a'),
    'yes, no',
  ],
  [
    'flow_has_cycle',
    'nodes[2]',
    graph({ a: call('a'), b: call('b') }, 'start > a > b > a'),
    'no way out',
  ],
  [
    'edge_leaves_loop',
    '[1].do[0].goto',
    [get('a'), { each: [1], do: [{ goto: 'step1' }] }],
    'loop',
  ],
  [
    'edge_leaves_loop',
    'edges[2]',
    graph({ loop, test, m: call('m') }, 'start > loop:body > test:no > m', 'loop:done > m'),
    '"done"',
  ],
  ['unknown_step', '[1].goto', [get('a', { id: 'again' }), { goto: 'agian' }], '"again"'],
  [
    'unknown_step',
    '[1].properties.a[0]',
    [
      get('a', { id: 'contacts' }),
      { tool: 'entity_create', title: 'x', properties: { a: ['{{ steps.contcts.body }}'] } },
    ],
    'Did you mean "contacts"?',
  ],
  ['step_not_earlier', '[0].url', [get('{{ step2.body }}'), get('b')], 'before'],
  [
    'step_not_earlier',
    'nodes[2].data.url',
    graph({ a: call('a'), b: call('{{ steps.a.body }}') }, 'start > a', 'start > b'),
    'before',
  ],
  [
    'step_in_loop',
    '[1].say',
    [{ each: [1], do: [get('a')] }, { say: '{{ steps.fetch.body }}' }],
    'steps.each.results',
  ],
  ['loop_ref_outside_loop_body', '[0].say', [{ say: '{{ loop.item }}' }], 'body'],
  ['variable_not_set', '[0].say', [{ say: '${x}' }, { set: { x: 1 } }], '"x"'],
  ['unknown_name', '[0].say', [{ say: '{{ finance_led }}' }], '"finance_lead"'],
  ['too_many_steps', '', Array(1001).fill({ say: 'x' }), '1000'],
  ['nested_too_deep', '[0].if', [{ if: `${'('.repeat(10_000)}1`, then: [] }], '64'],
])('reports %s at %s', (code, path, source, words) => {
  const { flow, problems } = compiled(source, { constants });
  expect(flow).toBeUndefined();
  expect(problems).toContainEqual(expect.objectContaining({ severity: 'error', code, path }));
  expect(problems).toHaveLength(1);
  expect(`${problems[0].message} ${problems[0].hint}`).toContain(words);
});

it('reports all problems at once', () => {
  const { problems } = compiled([
    { tool: 'fetsh' },
    get('{{ steps.gone }}', { colour: 1 }),
    { say: '{{ 1 +' },
    { goto: 'x' },
  ]);
  expect(problems.map(({ path }) => path).sort()).toEqual([
    '[0].tool',
    '[1].colour',
    '[1].url',
    '[2].say',
    '[3].goto',
  ]);
});

it.each([
  ['unreachable_step', [{ end: 'Done.' }, get('a')]],
  ['unreachable_step', graph({ a: call('a') })],
  ['unknown_name', [{ say: '{{ finance_lead }}' }]],
])('only warns of %s, and gives a flow', (code, source) => {
  const { flow, problems } = compiled(source);
  expect(problems).toMatchObject([{ severity: 'warning', code }]);
  expect(new TestRun(flow).asked).toEqual([]);
});

it('starts a graph without a trigger at each node that has no edge into it', () => {
  const { nodes } = graph({ a: call('a'), b: call('b') });
  expect(new TestRun(compiled({ nodes: nodes.slice(1), edges: [] }).flow).paths).toEqual([
    'a',
    'b',
  ]);
});

it('lists what the workspace must have', () => {
  const steps = [
    { playbook: 'Vet' },
    { tool: 'sub_automation', automationName: 'Sync' },
    { tool: 'query_collection', collection: 'deals' },
    { playbook: '{{ trigger.name }}' },
  ];
  expect(compiled(steps).references).toEqual([
    { kind: 'playbook', name: 'Vet', path: '[0].playbook' },
    { kind: 'automation', name: 'Sync', path: '[1].automationName' },
    { kind: 'entityKind', name: 'deals', path: '[2].collection' },
  ]);
});

describe('any JSON', () => {
  const kinds = [...STEP_KINDS.values()];
  const words = fc.constantFrom(
    ...[
      '',
      'a',
      'true',
      '1s',
      'POST',
      'add',
      'https://api.test',
      'step1',
      '__proto__',
      'constructor',
      'error',
      'body',
      'yes',
    ],
    ...[
      '{{ trigger.payload }}',
      '{{ trigger.payload.list }}',
      '{{ trigger.payload.none }}',
      '{{ step1.a }}',
      '{{ steps }}',
      '{{ loop[*] }}',
      '{{ a }}',
      'id = {{ a.id }}',
      '{{',
    ],
  );
  const value = fc.oneof(
    { weight: 4, arbitrary: words },
    fc.jsonValue({ maxDepth: 2 }),
    fc.array(words),
    fc.dictionary(words, words),
    fc.bigInt(),
  );

  const fieldsOf = (kind) => {
    const keys = [...Object.keys({ ...kind.fields, ...kind.each?.fields }), ...(kind.labels ?? [])];
    const requiredKeys = keys.filter((key) => kind.fields[key]?.required);
    return fc.record(Object.fromEntries(keys.map((key) => [key, value])), { requiredKeys });
  };
  const tools = fc
    .constantFrom(...kinds)
    .chain((kind) => fieldsOf(kind).map((data) => ({ type: kind.type, data })));
  const controls = fc.dictionary(
    fc.constantFrom(
      'id',
      'tool',
      'then',
      'elif',
      'else',
      'do',
      'as',
      'on_error',
      'retry',
      'errorHandling',
      ...kinds.flatMap(({ keyword }) => keyword ?? []),
    ),
    fc.oneof(
      value,
      fc.array(fc.dictionary(fc.constantFrom('if', 'then', 'goto', 'say'), value), {
        maxLength: 2,
      }),
    ),
    { maxKeys: 3 },
  );
  const sequences = fc.array(
    fc.oneof(
      tools.map(({ type, data }) => ({ tool: type, ...data })),
      controls,
    ),
    { maxLength: 2 },
  );
  const end = fc.constantFrom('0', '1', '2', null);
  const graphs = fc.record({
    nodes: fc
      .array(tools, { maxLength: 3 })
      .map((nodes) => nodes.map((one, id) => ({ id, ...one }))),
    edges: fc.array(
      fc.record({ source: end, target: end, sourceHandle: fc.option(words, { freq: 2 }) }),
      { maxLength: 4 },
    ),
    precondition: fc.option(value, { freq: 2 }),
  });

  it('gets a flow or an error, and a flow runs without throwing', () => {
    fc.assert(
      fc.property(fc.oneof(fc.jsonValue(), sequences, sequences, graphs), (source) => {
        const { flow, problems } = compiled(source);
        expect(flow === undefined).toBe(hasErrors(problems));
        if (!flow) return;
        const run = new TestRun(flow, { list: [1, 'x'], none: null }, { constants: { a: 'x' } });
        run.finish(({ step }) => {
          const { node, input } = run.state.pending.get(step);
          return ok(node.behaviour.mock(input));
        });
        expect(run.records.every(({ input }) => input === null || isJsonObject(input))).toBe(true);
        expect(run.progress.status).not.toBe('running');
      }),
      { seed: 11, numRuns: 4000 },
    );
  });
});
