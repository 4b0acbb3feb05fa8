import { DEFAULT_LIMITS, type Json } from '@playbus/contracts';
import fc from 'fast-check';
import { loadRunnable, type Runnable } from '../definitions/check-definition';
import { TestRun } from '../testing/test-run';
import { checkFiles } from './check-files';

const checkText = (source: string) => checkFiles([{ name: 'a.yaml', source }], DEFAULT_LIMITS, []);
const check = (steps: unknown[], more = {}) => checkText(JSON.stringify({ steps, ...more }));
const codes = (steps: unknown[], more = {}) => {
  const { paths, problems } = check(steps, more);
  expect(paths.length).toBeGreaterThan(0);
  return problems.map(({ code }) => code);
};
const flag = (name: string | number) => `trigger.payload.f${name}`;
const call = { tool: 'fetch', url: 'https://api.test/a' };
const told = { end: 'Done.' };

it('lists each path with what a person sees, and places its problems', () => {
  const { paths, problems, exhaustive } = checkText(`name: Late boat
variables: { boat: { type: text } }
steps:
  - { ask: Which boat?, into: boat }
  - id: late
    if: boat = 'Tern'
    then:
      - set: { fee: 12 }
  - id: wanted
    if: trigger.payload.receipt
    then:
      - end: "\${boat} owes \${fee}."
`);
  expect(exhaustive).toBe(true);
  expect(paths.map(({ sees, problems }) => [sees.map(({ text }) => text), problems])).toEqual([
    [['Which boat?', '<boat> owes 12.'], []],
    [['Which boat?'], ['silent_end']],
    [['Which boat?', '<boat> owes <fee>.'], ['unfilled_variable']],
    [['Which boat?'], ['silent_end']],
  ]);
  expect(problems).toMatchObject([
    { code: 'silent_end', severity: 'warning', line: 9 },
    { code: 'unfilled_variable', severity: 'error', line: 12, column: 30 },
  ]);
  expect(problems[1]?.message).toContain('(late: no, wanted: yes)');
});

it('covers error handlers, rejections and empty loops', () => {
  const { paths } = check([
    { id: 'call', ...call, on_error: [{ end: 'It is down.' }] },
    { id: 'all', each: 'steps.call.output.body', do: [{ say: 'One more.' }] },
    { id: 'gate', approve: 'Go on?' },
    told,
  ]);
  expect(
    paths.map(({ choices, status }) => [...choices.map((it) => it.taken), status].join()),
  ).toEqual([
    'done,items,approved,completed',
    'done,items,rejected,rejected',
    'done,empty,approved,completed',
    'done,empty,rejected,rejected',
    'error,completed',
  ]);
});

it('finds the output of a step that another branch ran', () => {
  const steps = [
    { if: flag(1), then: [{ id: 'call', ...call }] },
    { end: '{{ steps.call.output.status }}' },
  ];
  expect(codes(steps)).toEqual(['missing_output']);
});

it('finds a question that is never asked again', () => {
  const asking = (always: boolean) => [
    { id: 'again', ask: 'How many?', into: 'count', always },
    { if: 'count > 5', then: [{ goto: 'again' }] },
    told,
  ];
  expect(codes(asking(false))).toEqual(['endless_loop']);
  expect(codes(asking(true))).toEqual([]);
});

describe('raises no false alarm', () => {
  const fill = [{ set: { fee: 1 } }];
  const read = [{ say: '${fee}' }];
  const size = { variables: { size: { type: 'choice', options: ['s', 'l'] } } };
  it.each<[string, unknown[], object?]>([
    ['the same test twice', [{ if: flag(1), then: fill }, { if: flag(1), then: read }, told]],
    [
      'a test that implies another',
      [{ if: `${flag(1)} > 10`, then: fill }, { if: `${flag(1)} > 50`, then: read }, told],
    ],
    [
      'a test of the variable',
      [{ if: flag(1), then: fill }, { if: 'fee != null', then: read }, told],
    ],
    [
      'a flag',
      [
        { set: { due: false } },
        { if: flag(1), then: [{ set: { fee: 1, due: true } }] },
        { if: 'due', then: read },
        told,
      ],
    ],
    ['a default', [{ if: flag(1), then: fill }, { end: '{{ fee | default: 0 }}' }]],
    [
      'every option of a choice',
      [
        { ask: 'Size?', into: 'size' },
        { if: "size = 's'", then: fill },
        { if: "size = 'l'", then: fill },
        ...read,
      ],
      size,
    ],
    [
      'a counter',
      [
        { set: { n: 0 } },
        { id: 'up', set: { n: '{{ n + 1 }}' } },
        { if: 'n < 50', then: [{ goto: 'up' }] },
        told,
      ],
    ],
    [
      'silence that nobody hears',
      [{ if: flag(1), then: [{ say: 'Hi' }] }],
      { trigger: { type: 'event', event: 'a.b' } },
    ],
    [
      'a path that acts where another talks',
      [
        { if: flag(1), then: [told] },
        { tool: 'create_task', title: 'Ring' },
      ],
    ],
    ['a playbook that only acts', [{ if: flag(1), then: [call] }]],
  ])('on %s', (_name, steps, more = {}) => expect(codes(steps, more)).toEqual([]));
});

it('covers 30 conditions in a row, says that it left combinations out, and finds the one bad mix', () => {
  const branches = Array.from({ length: 30 }, (_, index) => ({
    id: `c${index}`,
    if: flag(index),
    then: [index === 0 ? { set: { fee: 1 } } : call],
    else: [index === 29 ? { say: '${fee}' } : call],
  }));
  const { paths, problems, exhaustive } = check([...branches, told]);
  expect(exhaustive).toBe(false);
  expect(
    new Set(paths.flatMap(({ choices }) => choices.map((it) => it.nodeId + it.taken))).size,
  ).toBe(60);
  expect(problems.map(({ code }) => code)).toEqual(['unfilled_variable']);
});

it('covers a flow of 1,000 steps', () => {
  const exits = Array.from({ length: 499 }, (_, index) => ({
    if: `${flag(0)} = ${index}`,
    then: [told],
  }));
  const { paths, problems } = check([...exits, { say: 'None.' }, told]);
  expect([paths.length, problems]).toEqual([500, []]);
});

it('agrees with real runs on every input', () => {
  const { block } = fc.letrec<{ block: Json[]; step: Json }>((tie) => ({
    block: fc.array(tie('step'), { minLength: 1, maxLength: 3 }),
    step: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom<Json>({ set: { fee: 1 } }, { say: 'Owes ${fee}' }, { say: 'Hi' }),
      fc.record(
        { if: fc.nat(2).map(flag), then: tie('block'), else: tie('block') },
        { noNullPrototype: true },
      ),
    ),
  }));
  fc.assert(
    fc.property(block, (steps) => {
      const runnable = loadRunnable('playbook', { name: 'a', steps }, DEFAULT_LIMITS) as Runnable;
      fc.pre(runnable.flow !== undefined && runnable.flow.needs.constants.length === 0);
      const runs = Array.from({ length: 8 }, (_, bits) => {
        const payload = { f0: Boolean(bits & 1), f1: Boolean(bits & 2), f2: Boolean(bits & 4) };
        return new TestRun(runnable.flow!, payload).finish();
      });
      const { paths, problems, exhaustive } = check(steps);
      const sound = paths.filter(
        (path) => !path.unlikely && !path.problems.includes('unfilled_variable'),
      );
      const real = runs
        .filter((run) => run.progress.status === 'completed')
        .map((run) => run.records.filter(({ status }) => status === 'completed'));
      const spelt = (all: { nodeId: string }[][]) =>
        new Set(all.map((one) => one.map((it) => it.nodeId).join()));
      expect(exhaustive).toBe(true);
      expect(spelt(sound.map((path) => path.steps))).toEqual(spelt(real));
      expect(problems.some(({ code }) => code === 'unfilled_variable')).toBe(real.length < 8);
    }),
    { seed: 8, numRuns: 150 },
  );
});
