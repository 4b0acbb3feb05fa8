import { DEFAULT_LIMITS } from '@playbus/contracts';
import { call, flowOf, get, graph } from '../testing/definitions';
import { broken, EPOCH, ok, pathOf, TestRun } from '../testing/test-run';

const busy = (more = {}) => broken('HTTP 503', { transient: true, ...more });
const denied = broken('Not allowed.', { status: 'denied' });
const failing = (outcome) => (effect) => (pathOf(effect) === 'a' ? outcome : ok());

describe('a transient failure', () => {
  it('is tried five times, with the same action and growing delays', () => {
    const run = new TestRun(flowOf([get('a?at={{ now }}')])).finish(() => busy());
    expect(run.asked.map(({ attempt }) => attempt)).toEqual([1, 2, 3, 4, 5]);
    expect(new Set(run.asked.map(({ step, args }) => step + args.url)).size).toBe(1);
    expect(run.now - EPOCH).toBe(1000 + 2000 + 4000 + 8000);
    expect(run.progress.error).toContain('HTTP 503 (after 5 attempts)');
  });

  it('honours Retry-After with a wait that holds no worker', () => {
    const run = new TestRun(flowOf([get('a')])).settle(() => busy({ retryAfterMs: 90_000 }));
    expect(run.restart().progress).toMatchObject({
      status: 'waiting',
      inFlight: 0,
      wakeAt: EPOCH + 90_000,
    });
    expect(run.tick(89_999).open).toEqual([]);
    expect(run.tick(1).finish().records).toMatchObject([
      { status: 'completed', attempts: 2, error: null },
    ]);
  });

  it.each([
    [{ retry: false }, 1, 0],
    [{ retry: 1 }, 2, 1000],
    [{ retry: { attempts: 3, delay: '1m' } }, 3, 120_000],
    [{ errorHandling: { maxRetries: 2, retryDelay: 50 } }, 3, 100],
    [{ errorHandling: { maxRetries: 2, retryDelay: 0 } }, 3, 0],
  ])('follows %j', (options, attempts, elapsed) => {
    const run = new TestRun(flowOf([get('a', options)])).finish(() => busy());
    expect([run.asked.length, run.now - EPOCH]).toEqual([attempts, elapsed]);
  });
});

it('does not try any other failure again', () => {
  expect(
    new TestRun(flowOf([get('a', { timeout: '2s' })])).finish(() => broken()).asked,
  ).toMatchObject([{ timeoutMs: 2000 }]);
});

describe('an error handle', () => {
  const flow = flowOf(
    graph(
      { a: call('a'), b: call('b'), mend: call('mend/{{ steps.a.error }}') },
      'start > a > b',
      'a:error > mend',
    ),
  );

  it.each([
    [ok(), 'b'],
    [broken('gone'), 'mend/gone'],
    [broken('no', { status: 'denied' }), 'mend/no'],
  ])('decides the way on after %j', (outcome, next) => {
    expect(new TestRun(flow).finish(failing(outcome))).toMatchObject({
      paths: ['a', next],
      progress: { status: 'completed' },
    });
  });

  it('is `on_error` in a sequence, which then goes on', () => {
    const sequence = flowOf([get('a', { on_error: [get('mend')] }), get('b')]);
    expect(new TestRun(sequence).finish(failing(broken())).paths).toEqual(['a', 'mend', 'b']);
  });
});

describe('continueOnError', () => {
  const flow = flowOf([get('a', { errorHandling: { continueOnError: true } }), get('b')]);

  it('goes on, and the run still ends failed', () => {
    expect(new TestRun(flow).finish(failing(broken()))).toMatchObject({
      paths: ['a', 'b'],
      progress: { status: 'failed' },
    });
  });

  it('does not get past a denial', () => {
    expect(new TestRun(flow).finish(failing(denied))).toMatchObject({
      paths: ['a'],
      progress: { status: 'blocked_by_policy' },
    });
  });
});

it('changes no variable in a step that fails', () => {
  const run = new TestRun(
    flowOf([{ set: { a: 1 } }, { set: { a: 2, b: '{{ trigger.payload.gone }}' } }]),
  );
  expect(run.state.variables).toEqual({ a: 1 });
});

it('fails a step whose output is too large or too deep, and does not store it', () => {
  const flow = flowOf([get('a')], { limits: { ...DEFAULT_LIMITS, outputBytes: 1000 } });
  expect(new TestRun(flow).finish(() => ok('e'.repeat(900))).progress.status).toBe('completed');
  const run = new TestRun(flow).finish(() => ok('é'.repeat(900)));
  expect(run.progress.error).toContain('over the limit of 1000 bytes');
  expect(JSON.stringify(run.events)).not.toContain('éé');
  const wrapping = flowOf([
    { set: { x: 0 } },
    { id: 'wrap', set: { x: ['{{ x }}'] } },
    { goto: 'wrap' },
  ]);
  expect(new TestRun(wrapping).progress.error).toContain('nests more than 64 levels');
});

describe('a lost worker', () => {
  it('leads to a new attempt, and the stale result is refused', () => {
    const run = new TestRun(flowOf([get('a', { retry: false })]));
    const { step } = run.open[0];
    run.restart().send({ type: 'outcome', step, attempt: 1, outcome: ok('stale') });
    expect(run.finish(() => ok('fresh')).output('fetch')).toBe('fresh');
  });

  it('fails the step in the end', () => {
    const run = new TestRun(flowOf([get('a')]));
    while (run.open.length > 0) run.restart();
    expect(run.asked).toHaveLength(11);
    expect(run.progress.error).toContain('The worker stopped 11 times');
  });
});

it('cancels what is under way, and is final', () => {
  const run = new TestRun(
    flowOf(graph({ a: call('a'), nap: ['delay', { duration: '1d' }] }, 'start > a', 'start > nap')),
  );
  run
    .send({ type: 'cancel', message: 'Not needed.' })
    .finish()
    .send({ type: 'cancel', message: 'Again.' });
  expect(run.progress).toMatchObject({
    status: 'cancelled',
    message: 'Not needed.',
    inFlight: 0,
    wakeAt: undefined,
  });
  expect(run.records.map(({ status }) => status)).toEqual(['completed', 'cancelled', 'cancelled']);
});
