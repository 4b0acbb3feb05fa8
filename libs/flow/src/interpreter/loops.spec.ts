import { DEFAULT_LIMITS } from '@playbus/contracts';
import { call, flowOf, get, graph } from '../testing/definitions';
import { broken, ok, pathOf, TestRun } from '../testing/test-run';

const overItems = (more = {}) => [
  { id: 'all', each: 'trigger.payload.items', as: 'n', do: [get('item/{{ n }}')], ...more },
  get('after'),
];

it('nests, and runs what follows once', () => {
  const inner = { each: 'row', as: 'cell', do: [get('{{ cell }}/{{ loop.index }}')] };
  const flow = flowOf([{ each: 'trigger.payload.rows', as: 'row', do: [inner] }, get('after')]);
  const run = new TestRun(flow, { rows: [[1, 2], [], [3]] }).finish();
  expect(run.paths).toEqual(['1/0', '2/1', '3/0', 'after']);
  expect(run.asked[2].step).toBe('each[2]/each_2[0]/fetch');
  expect(
    run.records.filter(({ nodeId }) => nodeId === 'fetch').map(({ iteration }) => iteration),
  ).toEqual([
    [0, 0],
    [0, 1],
    [2, 0],
  ]);
});

it('lets no output of an earlier item show through', () => {
  const body = [
    { if: 'loop.item = 1', then: [get('look', { id: 'look' })] },
    get("{{ steps.look.status | default: 'none' }}"),
  ];
  expect(new TestRun(flowOf([{ each: [1, 2], do: body }])).finish().paths).toEqual([
    'look',
    '200',
    'none',
  ]);
});

it('joins parallel branches once per item', () => {
  const nodes = {
    each: ['loop', { iteratorExpression: '[1, 2]' }],
    a: call('a'),
    b: call('b'),
    m: call('m{{loop.item}}'),
  };
  const flow = flowOf(graph(nodes, 'start > each:body > a > m > each', 'each:body > b > m'));
  expect(new TestRun(flow).finish().paths).toEqual(['a', 'b', 'm1', 'a', 'b', 'm2']);
});

it("follows Synap's rule without handles: a compute ends the body", () => {
  const nodes = {
    each: ['loop', { iteratorExpression: 'trigger.payload.items', itemVariable: 'item' }],
    odd: ['condition', { expression: 'loop.item % 2 == 1' }],
    a: call('a{{loop.item}}'),
    total: ['compute', { operation: 'add', left: '{{steps.each.output.itemCount}}', right: 0 }],
    b: call('b{{steps.total.output.result}}'),
  };
  const flow = flowOf(graph(nodes, 'start > each > odd > a > total > b'));
  expect(new TestRun(flow, { items: [1, 2, 3] }).finish().paths).toEqual(['a1', 'a3', 'b3']);
});

it('goes on after an empty list', () => {
  const run = new TestRun(flowOf(overItems()), { items: [] }).finish();
  expect(run.paths).toEqual(['after']);
  expect(run.output('all')).toMatchObject({ status: 'empty_collection', itemCount: 0 });
});

it.each([[null], ['abc'], [{}]])('fails on %p, which is no list', (items) => {
  const run = new TestRun(flowOf(overItems()), { items }).finish();
  expect(run.progress.error).toContain('"each" must be a list');
  expect(run.paths).toEqual([]);
});

it('bounds its concurrency, and keeps results in the order of the items', () => {
  const run = new TestRun(flowOf(overItems({ concurrency: 2 })), { items: [1, 2, 3] });
  expect(run.paths).toEqual(['item/1', 'item/2']);
  while (run.open.length > 0) {
    expect(run.open.length).toBeLessThanOrEqual(2);
    run.answer(run.open.at(-1), ok(pathOf(run.open.at(-1))));
  }
  expect(run.output('all').results.map(({ output }) => output)).toEqual([
    'item/1',
    'item/2',
    'item/3',
  ]);
});

it('shares variables between items', () => {
  const flow = flowOf([
    { set: { sum: 0 } },
    { each: [1, 2, 3], do: [{ set: { sum: '{{ sum + loop.item }}' } }] },
    get('${sum}'),
  ]);
  expect(new TestRun(flow).paths).toEqual(['6']);
});

it('goes on with the other items when one fails, and then fails', () => {
  const run = new TestRun(flowOf(overItems()), { items: [1, 2, 3] });
  run.finish((effect) => (pathOf(effect) === 'item/2' ? broken() : ok()));
  expect(run.paths).toEqual(['item/1', 'item/2', 'item/3']);
  expect(run.progress.error).toBe(
    'Step "all" failed: 1 of 3 items did not finish. At index 1: Step "fetch" failed: HTTP 400',
  );
});

it('goes on with the other items when one is denied, and ends blocked', () => {
  const run = new TestRun(flowOf(overItems()), { items: [1, 2] });
  run.finish((effect) =>
    pathOf(effect) === 'item/1' ? broken('No.', { status: 'denied' }) : ok(),
  );
  expect(run).toMatchObject({
    paths: ['item/1', 'item/2'],
    progress: { status: 'blocked_by_policy' },
  });
});

it('ends the run from inside a loop, once the calls in flight are on record', () => {
  const body = [get('item/{{ loop.item }}'), { end: 'Found one.' }];
  const run = new TestRun(flowOf([{ each: [1, 2, 3], concurrency: 2, do: body }, get('after')]));
  expect(run.answer(run.open[0], ok()).progress.status).toBe('running');
  expect(run.finish()).toMatchObject({
    paths: ['item/1', 'item/2'],
    progress: { status: 'completed', message: 'Found one.' },
  });
});

it('does not let an `end` hide an item that failed', () => {
  const flow = flowOf([{ each: [1, 2], do: [get('item/{{ loop.item }}'), 'end'] }]);
  const run = new TestRun(flow).finish((effect) => (pathOf(effect) === 'item/1' ? broken() : ok()));
  expect(run.progress).toMatchObject({ status: 'failed', error: 'Step "fetch" failed: HTTP 400' });
  expect(run.retry()).toMatchObject({ code: 'nothing_to_retry' });
});

it('gives each item a budget of steps of its own, unless max_steps is written out', () => {
  const items = Array.from({ length: 1500 }, (_, index) => index);
  expect(new TestRun(flowOf(overItems()), { items }).finish().progress.status).toBe('completed');
  expect(new TestRun(flowOf(overItems(), { maxSteps: 7 }), { items }).finish().paths).toHaveLength(
    7,
  );
});

it('refuses more items than the limit, in one loop and in nested ones', () => {
  const limits = { ...DEFAULT_LIMITS, items: 20 };
  const tooMany = new TestRun(flowOf(overItems(), { limits }), { items: Array(21).fill(0) });
  expect(tooMany.progress.error).toContain('There are 21 items; a loop takes at most 20.');
  const each = (body) => ({ each: 'trigger.payload.items', do: [body] });
  const nested = new TestRun(flowOf([each(each({ say: 'hi' }))], { limits }), {
    items: Array(20).fill(0),
  });
  expect(nested.progress.error).toContain('at most 200 items in all');
});

it('gives way during a long pure loop, and keeps nothing of a finished item but its result', () => {
  const flow = flowOf([
    { each: 'trigger.payload.items', do: [{ set: { last: '{{ loop.index }}' } }] },
  ]);
  const run = new TestRun(flow, { items: Array(20_000).fill(0) });
  expect(run.progress).toMatchObject({ status: 'running', inFlight: 0, wakeAt: run.now });
  expect(run.state.frames.size).toBe(0);
  expect(run.restart().finish().progress.status).toBe('completed');
  expect(run.state.variables).toEqual({ last: 19_999 });
});
