import { call, flowOf, get, graph } from '../testing/definitions';
import { broken, ok, pathOf, TestRun } from '../testing/test-run';

const isBig = ['condition', { expression: 'trigger.payload.size > 10' }];

describe('a chain of steps', () => {
  const flow = flowOf(
    graph(
      {
        double: ['compute', { operation: 'multiply', left: '{{trigger.payload.size}}', right: 2 }],
        check: ['condition', { expression: 'steps.double.output.result > 0' }],
        send: call('sizes', { method: 'POST', body: { size: '{{steps.double.output.result}}' } }),
      },
      'start > double > check > send',
    ),
  );

  it('runs pure steps at once, and asks for the first effect', () => {
    const run = new TestRun(flow, { size: 21 });
    expect(run.progress).toMatchObject({ status: 'running', inFlight: 1, stepsCompleted: 3 });
    expect(run.open).toMatchObject([
      { step: 'send', attempt: 1, risk: 'call', args: { method: 'POST', body: '{"size":42}' } },
    ]);
  });

  it('records each step with its input, output and duration', () => {
    const run = new TestRun(flow, { size: 21 });
    run.now += 40;
    expect(run.settle().progress.status).toBe('completed');
    expect(run.records).toMatchObject([
      { nodeId: 'start', kind: 'trigger', status: 'completed' },
      { nodeId: 'double', input: { left: 21, right: 2 }, output: { result: 42 }, durationMs: 0 },
      { nodeId: 'check', output: { result: true } },
      { nodeId: 'send', output: { status: 200 }, durationMs: 40, attempts: 1, error: null },
    ]);
  });

  it('takes an edge without a handle out of a condition as yes', () => {
    const run = new TestRun(flow, { size: -1 });
    expect(run.progress.status).toBe('completed');
    expect(run.records.at(-1)).toMatchObject({ nodeId: 'send', status: 'skipped' });
  });
});

describe('joins', () => {
  it.each([
    [50, ['a', 'm']],
    [5, ['m']],
  ])('runs the step where two branches meet once (size %d)', (size, paths) => {
    const flow = flowOf(
      graph({ isBig, a: call('a'), m: call('m') }, 'start > isBig:yes > a > m', 'isBig:no > m'),
    );
    expect(new TestRun(flow, { size }).finish().paths).toEqual(paths);
  });

  it.each([
    ['with handles', ['isBig:yes > each:body > a', 'each:done > m']],
    ['without handles', ['isBig:yes > each > a > m']],
  ])('does so with a loop on one side, %s', (_name, chains) => {
    const nodes = {
      isBig,
      each: ['loop', { iteratorExpression: '[1, 2]' }],
      a: call('a{{loop.item}}'),
      m: call('m'),
    };
    const flow = flowOf(graph(nodes, 'start > isBig:no > m', ...chains));
    expect(new TestRun(flow, { size: 5 }).finish().paths).toEqual(['m']);
    expect(new TestRun(flow, { size: 50 }).finish().paths).toEqual(['a1', 'a2', 'm']);
  });

  it('runs independent branches at the same time, and their join after both', () => {
    const run = new TestRun(
      flowOf(graph({ a: call('a'), b: call('b'), m: call('m') }, 'start > a > m', 'start > b > m')),
    );
    expect(run.paths).toEqual(['a', 'b']);
    expect(run.answer(run.open[1], ok()).paths).toEqual(['a', 'b']);
    expect(run.finish().paths).toEqual(['a', 'b', 'm']);
  });

  it('lets an independent branch finish when another fails, and runs nothing after the failure', () => {
    const nodes = { a: call('a'), b: call('b'), c: call('c'), m: call('m') };
    const run = new TestRun(flowOf(graph(nodes, 'start > a > m', 'start > b > c > m')));
    run.finish((effect) => (pathOf(effect) === 'a' ? broken() : ok()));
    expect(run.paths).toEqual(['a', 'b', 'c']);
    expect(run.progress).toMatchObject({
      status: 'failed',
      error: 'Step "a" failed: HTTP 400',
      stepsFailed: 1,
    });
  });
});

describe('switch', () => {
  const cases = [{ value: 'gold' }, { value: 7 }, { value: 'error' }];
  const nodes = {
    tier: ['switch', { expression: '{{ trigger.payload.tier }}', cases }],
    ...Object.fromEntries(['gold', 'seven', 'error', 'other', 'any'].map((id) => [id, call(id)])),
  };
  const flow = flowOf(
    graph(
      nodes,
      'start > tier:gold > gold',
      'tier:7 > seven',
      'tier:error > error',
      'tier:default > other',
      'tier > any',
    ),
  );

  it.each([
    ['gold', ['gold', 'any']],
    [7, ['seven', 'any']],
    ['error', ['error', 'any']],
    ['tin', ['other']],
    [null, ['other']],
  ])('routes %p', (tier, paths) =>
    expect(new TestRun(flow, { tier }).finish().paths).toEqual(paths),
  );

  it('does not take a failure for the case called "error"', () => {
    expect(new TestRun(flow).finish()).toMatchObject({ paths: [], progress: { status: 'failed' } });
  });
});

describe('sequences', () => {
  const sorted = flowOf([
    {
      if: 'trigger.payload.size > 100',
      then: [get('huge')],
      elif: [
        { if: 'trigger.payload.size > 10', then: [get('big')] },
        {
          if: 'trigger.payload.size < 0',
          then: [{ end: 'No such size as {{ trigger.payload.size }}.' }],
        },
        { if: 'trigger.payload.size = 0', then: [{ fail: 'It is empty.' }] },
      ],
      else: [get('small')],
    },
    get('after'),
  ]);

  it.each([
    [500, ['huge', 'after'], { status: 'completed' }],
    [50, ['big', 'after'], { status: 'completed' }],
    [5, ['small', 'after'], { status: 'completed' }],
    [-5, [], { status: 'completed', message: 'No such size as -5.' }],
    [0, [], { status: 'failed', error: 'Step "fail" failed: It is empty.' }],
  ])('takes one branch for %d', (size, paths, progress) => {
    expect(new TestRun(sorted, { size }).finish()).toMatchObject({ paths, progress });
  });

  it('jumps forward', () => {
    const flow = flowOf([{ if: 'true', then: [{ goto: 'step3' }] }, get('b'), get('c')]);
    expect(new TestRun(flow).finish().paths).toEqual(['c']);
  });
});

describe('jumps back', () => {
  const counting = [
    { set: { n: 0 } },
    { id: 'again', set: { n: '{{ n + 1 }}' } },
    get('page/${n}'),
    { if: 'n < trigger.payload.pages', then: [{ goto: 'again' }] },
    get('end'),
  ];

  it('starts a new pass, in which each step has a key of its own', () => {
    const run = new TestRun(flowOf(counting), { pages: 3 }).finish();
    expect(run.paths).toEqual(['page/1', 'page/2', 'page/3', 'end']);
    expect(run.asked.map(({ step }) => step)).toEqual(['fetch', 'fetch#1', 'fetch#2', 'fetch_2']);
  });

  it('stops at 1,000 steps by default', () => {
    const run = new TestRun(flowOf(counting), { pages: 1e9 }).finish();
    expect(run.progress).toMatchObject({ status: 'failed', stepsCompleted: 1000 });
    expect(run.progress.error).toContain('max_steps');
  });

  it('caps actions when max_steps is written out, and no error handler gets around that', () => {
    const flow = flowOf([get('a', { id: 'a', on_error: [{ goto: 'a' }] }), { goto: 'a' }], {
      maxSteps: 4,
    });
    expect(new TestRun(flow).finish()).toMatchObject({
      paths: ['a', 'a', 'a', 'a'],
      progress: { status: 'failed' },
    });
  });

  it('ends a cycle of pure steps under a written max_steps', () => {
    const flow = flowOf([{ id: 'a', say: 'round' }, { goto: 'a' }], { maxSteps: 4 });
    expect(new TestRun(flow).progress.error).toContain('max_steps (4)');
  });

  it('holds a join until the cycle before it has ended', () => {
    const nodes = {
      poll: call('poll'),
      ready: ['condition', { expression: 'steps.poll.body.ready' }],
      patient: ['condition', { expression: 'true' }],
      other: call('other'),
      m: call('m'),
    };
    const flow = flowOf(
      graph(
        nodes,
        'start > poll > ready:yes > m',
        'ready:no > patient:yes > poll',
        'start > other > m',
      ),
    );
    const run = new TestRun(flow);
    run.finish(() =>
      ok({ body: { ready: run.paths.filter((path) => path === 'poll').length === 3 } }),
    );
    expect(run.paths).toEqual(['poll', 'other', 'poll', 'poll', 'm']);
  });
});

it('ends a run whose precondition is false before any step', () => {
  const flow = flowOf({
    ...graph({ a: call('a') }, 'start > a'),
    precondition: 'trigger.payload.live',
  });
  expect(new TestRun(flow)).toMatchObject({ records: [], progress: { status: 'skipped' } });
  expect(new TestRun(flow, { live: true }).paths).toEqual(['a']);
});
