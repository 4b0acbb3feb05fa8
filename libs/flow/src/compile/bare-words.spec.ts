import { compiled, flowOf, graph } from '../testing/definitions';
import { TestRun } from '../testing/test-run';

const payload = {
  tide: 'high',
  berth: 'on-hold',
  boat: 'Sea Otter',
  mail: 'bo@pier.test',
  host: 'pier.test',
  key: '7c1e9a00-0b1d-4c2e-9f3a-00aa11bb22cc',
  day: '2027-03-04',
  crew: 4,
  depth: '4.0',
  moored: true,
  paid: 'true',
  flags: ['red', 7],
  boats: [{ hull: 'wood' }, { hull: 'steel' }],
};
const context = { constants: { names: ['safe_tide'], complete: true } };
const one = (type, expression) => graph({ it: [type, { expression }] }, 'start > it');
const resultOf = (source, id = 'it') =>
  new TestRun(flowOf(source, context), payload, { constants: { safe_tide: 'high' } }).output(id)
    .result;
const codesOf = (source) => compiled(source, context).problems.map(({ code }) => code);

it.each([
  ['tide === high', true],
  ['tide !== high', false],
  ['tide == low', false],
  ['gone === high', false],
  ['tide === safe_tide', true],
  ['berth === on-hold', true],
  ['boat === Sea Otter', true],
  ['mail === bo@pier.test', true],
  ['host === pier.test', true],
  ['key === 7c1e9a00-0b1d-4c2e-9f3a-00aa11bb22cc', true],
  ['day === 2027-03-04', true],
  ['day > 2027-03-05', false],
  ['day > 2027-03-03T09:00:00Z', true],
  ['berth in free, on-hold', true],
  ['tide not-in low,high', false],
  ['flags contains red', true],
  ['flags contains re', false],
  ["flags contains '7'", true],
  ['flags contains-any blue,7', true],
  ["crew === '4'", true],
  ["crew === '04'", false],
  ['depth === 4', true],
  ['depth !== 4', false],
  ['gone === 0', false],
  ["moored === 'true'", true],
  ['paid === true', true],
  ['paid === false', false],
  ['crew === 2 + 2', true],
  ['tide === trigger.payload.tide', true],
  ["tide === high && trigger.payload.crew === '4'", true],
])('in a graph, %s is %s', (test, holds) => {
  expect(resultOf(one('condition', `trigger.payload.${test}`))).toBe(holds);
});

it('reads bare words in a filter pipe and in a precondition', () => {
  const pipe = '{{trigger.payload.boats}} | filter:item.hull === wood';
  expect(resultOf(one('transform', pipe))).toEqual([{ hull: 'wood' }]);
  const flow = flowOf({ ...graph({}), precondition: 'trigger.payload.berth !== on-hold' }, context);
  expect(new TestRun(flow, payload).progress.status).toBe('skipped');
});

it.each(['tide === triger.payload.tide', 'crew > most', 'tide === {{ high }}'])(
  'still refuses the unknown name in %s',
  (test) => expect(codesOf(one('condition', `trigger.payload.${test}`))).toEqual(['unknown_name']),
);

it('keeps a sequence strict', () => {
  const test = (expression) => [{ id: 'it', tool: 'condition', expression }];
  expect(codesOf(test('trigger.payload.tide === high'))).toEqual(['unknown_name']);
  expect(resultOf(test("trigger.payload.crew === '4'"))).toBe(false);
});

it.each([
  ['hull = wood', ['doubtful_filter']],
  ["due_within = '3_days'", ['doubtful_filter']],
  ["hull = 'wood' AND tide = safe_tide AND crew < berths AND a = properties.b", []],
])('warns of the filter %s with %j', (filter, codes) => {
  expect(codesOf([{ tool: 'query_collection', collection: 'boats', filter }])).toEqual(codes);
});
