import type { RunStep } from '@playbus/contracts';
import { executed, placeOfInterest, rowsOf, standing, upTo } from './course';
import { durationWords } from './duration';

const step = (nodeId: string, at: number, rest: Partial<RunStep> = {}): RunStep => ({
  nodeId,
  kind: 'set',
  status: 'completed',
  input: null,
  output: null,
  error: null,
  attempts: 1,
  startedAt: new Date(at).toISOString(),
  durationMs: 5,
  ...rest,
});

const steps = [
  step('each', 0, { kind: 'loop', status: 'failed', durationMs: 30 }),
  step('post', 0, { iteration: [0] }),
  step('post', 10, { iteration: [1], status: 'failed' }),
  step('post', 20, { iteration: [2] }),
  step('again', 30),
  step('again', 40, { status: 'waiting', durationMs: null }),
];

it("gives a loop's step one row, and each pass of a jump its own", () => {
  expect(rowsOf(steps)).toMatchObject([
    { nodeId: 'each', depth: 0 },
    { nodeId: 'post', depth: 1, places: [1, 2, 3], status: 'failed', failed: 1, endMs: 25 },
    { places: [4], endMs: 35 },
    { places: [5], endMs: null },
  ]);
});

it('gives a retried item a row of its own, and lets its failure stand no longer', () => {
  const retried = [...steps, step('post', 50, { iteration: [1] })];
  expect(rowsOf(retried).at(-1)).toMatchObject({ places: [6], status: 'completed' });
  expect(standing(retried)).toEqual(retried.toSpliced(2, 1));
});

it('shows a loop as running while a replay is inside it', () => {
  expect([0, 2, 4].map((place) => upTo(steps, place)[0]?.status)).toEqual([
    'running',
    'running',
    'failed',
  ]);
  expect(upTo(steps, 2)).toHaveLength(3);
});

it('leaves out untaken steps, and points to the item that failed', () => {
  const skipped = [0, 1].map((attempts) => step('a', 0, { status: 'skipped', attempts }));
  expect(executed(skipped)).toEqual([skipped[1]]);
  expect(placeOfInterest(steps, 'failed')).toBe(2);
});

it.each([
  [840, '840 ms'],
  [59_999, '59.9 s'],
  [200_000, '3 min 20 s'],
  [86_400_000, '1 d'],
])('writes %d as %s', (ms, words) => expect(durationWords(ms)).toBe(words));
