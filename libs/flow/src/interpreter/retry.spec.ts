import { call, flowOf, get, graph } from '../testing/definitions';
import { broken, ok, pathOf, TestRun } from '../testing/test-run';

const world = (effect) => (pathOf(effect).includes('bad') ? broken() : ok({ body: 'kept' }));
const failed = (source, payload) => new TestRun(flowOf(source), payload).finish(world);

/** Retries on `source`, and gives the calls that followed. Also a rebuilt run must make those. */
function retried(run, source, answers = world) {
  const before = run.paths.length;
  expect(run.retry(source && flowOf(source))).toBeUndefined();
  const first = run.open.map(pathOf);
  run.asked.length -= first.length;
  expect(run.restart().open.map(pathOf)).toEqual(first);
  return run.finish(answers).paths.slice(before);
}

it('continues at the failed step on the new version, with finished outputs and the same key', () => {
  const run = failed([get('a'), get('bad'), get('c')]);
  expect(retried(run, [get('a'), get('b/{{ step1.body }}'), get('c')])).toEqual(['b/kept', 'c']);
  expect(run.asked[2].step).toBe(run.asked[1].step);
  expect(run.progress).toMatchObject({
    status: 'completed',
    stepsCompleted: 3,
    stepsFailed: 0,
    error: undefined,
  });
  expect(run.records.map(({ status }) => status)).toEqual([
    'completed',
    'failed',
    'completed',
    'completed',
  ]);
});

it('runs a step that was added before the failed one, but none that the run has passed', () => {
  const run = failed([get('a'), get('bad')]);
  const mended = [get('early', { id: 'early' }), get('a'), { set: { to: 'b' } }, get('${to}')];
  expect(retried(run, mended)).toEqual(['b']);
  expect(run.records.find(({ nodeId }) => nodeId === 'early').status).toBe('skipped');
});

it('keeps the branch that was taken, and can be retried again', () => {
  const source = (test, path) =>
    graph(
      { c: ['condition', { expression: test }], a: call(path), b: call('b'), m: call('m') },
      'start > c:yes > a > m',
      'c:no > b > m',
    );
  const run = failed(source('true', 'bad'));
  expect(retried(run, source('false', 'bad2'))).toEqual(['bad2']);
  expect(retried(run, source('false', 'a'))).toEqual(['a', 'm']);
  expect(run.records.filter(({ nodeId }) => nodeId === 'b')).toHaveLength(1);
});

it('repeats only the failed items, each from its failed step', () => {
  const inner = { id: 'inner', each: 'loop.item', do: [get('open'), get('{{ loop.item }}')] };
  const run = failed([{ each: [['a', 'bad1'], ['b'], ['bad2', 'c']], do: [inner] }, get('after')]);
  expect(retried(run, undefined, () => ok())).toEqual(['bad1', 'bad2', 'after']);
  expect(run.output('each').results.map(({ output }) => output.results.length)).toEqual([4, 2, 4]);
  expect(run.state.frames.size).toBe(0);
});

it('takes a mended list when no item had got anywhere', () => {
  const source = (items) => [{ each: items, do: [get('{{ loop.item }}')] }];
  expect(retried(failed(source(['bad'])), source(['a', 'b']))).toEqual(['a', 'b']);
});

it('continues in the pass that failed', () => {
  const source = (path) => [
    { set: { n: 0 } },
    { id: 'top', set: { n: '{{ n + 1 }}' } },
    { if: 'n = 2', then: [get(path)] },
    { if: 'n < 3', then: [{ goto: 'top' }] },
    get('end/${n}'),
  ];
  expect(retried(failed(source('bad')), source('b${n}'))).toEqual(['b2', 'end/3']);
});

it('tests a precondition again that could not be evaluated', () => {
  const source = (precondition) => ({ ...graph({ a: call('a') }, 'start > a'), precondition });
  expect(retried(failed(source('{{ trigger.payload.gone }}')), source('true'))).toEqual(['a']);
});

describe('is refused', () => {
  const [a, bad] = [get('a', { id: 'a' }), get('bad', { id: 'b' })];

  it.each([
    ['a completed run', [a], [a], 'this one is completed'],
    ['a version without the failed step', [a, bad], [a], 'The failed step "b" cannot be found'],
    ['a version without a finished step', [a, bad], [bad], 'The finished step "a" cannot be found'],
    ['a finished step of another kind', [a, bad], [{ id: 'a', say: 'x' }, bad], 'another kind'],
    [
      'a finished step that left its loop',
      [{ each: [1], do: [a] }, bad],
      [{ each: [1], do: [] }, a, bad],
      '"a" cannot be found',
    ],
    [
      'generated ids that have moved',
      [get('a'), bad],
      [get('new'), get('a'), bad],
      'Give it "id: fetch"',
    ],
    [
      'a run that went on past its failure',
      [{ ...bad, errorHandling: { continueOnError: true } }],
      [bad],
      'continueOnError',
    ],
  ])('for %s', (_name, before, after, reason) => {
    expect(failed(before).retry(flowOf(after))).toMatchObject({
      kind: 'conflict',
      message: expect.stringContaining(reason),
    });
  });
});
