import { parseJson } from '@playbus/contracts';
import { compileFilter } from '@playbus/expressions';
import { flowOf, get } from '../testing/definitions';
import { TestRun } from '../testing/test-run';

const runWith = (x, ...steps) =>
  new TestRun(flowOf(steps, { variables: ['x'] }), {}, { variables: { x } });
const argsWith = (x, ...steps) => runWith(x, ...steps).asked[0].args;
const post = (body, headers = {}) => get('a', { method: 'POST', body, headers });

it.each([['0000'], ['+15550100'], ['1e3'], ['true'], [0], [false], [[1]], [9007199254740993n]])(
  'keeps %p as it is in a lone placeholder',
  (x) => {
    expect(
      argsWith(x, { tool: 'entity_create', title: 'T', properties: { x: '{{x}}' } }).properties,
    ).toEqual({ x });
    expect(parseJson(argsWith(x, post({ x: '${x}' })).body)).toEqual({ x });
  },
);

it.each([['{"note":"{{x}}"}'], [{ note: '{{x}}' }]])(
  'keeps a value inside its JSON string in the body %j',
  (body) => {
    const x = 'a","admin":true,"z":"';
    const args = argsWith(x, post(body));
    expect(parseJson(args.body)).toEqual({ note: x });
    expect(args.headers).toEqual({ 'content-type': 'application/json' });
  },
);

it.each([
  ['application/x-www-form-urlencoded', 'q={{x}}', 'q=a%26%3Cb'],
  ['application/x-www-form-urlencoded', { q: '{{x}}' }, 'q=a%26%3Cb'],
  ['text/xml', '<q>{{x}}</q>', '<q>a&amp;&lt;b</q>'],
  ['text/plain', 'q: {{x}}', 'q: a&<b'],
])('escapes a body for %s', (type, body, sent) => {
  expect(argsWith('a&<b', post(body, { 'Content-Type': type })).body).toBe(sent);
});

it('encodes a value in a query', () => {
  expect(runWith('a+b&c#d/é', get('find?q={{x}}')).paths).toEqual([
    'find?q=a%2Bb%26c%23d%2F%C3%A9',
  ]);
});

it.each([
  ['..', get('files/{{x}}/name'), '".."'],
  ['a\r\nb: c', get('a', { headers: { note: '{{x}}' } }), 'line break'],
  ['file:///etc', { tool: 'fetch', url: '{{x}}' }, 'http://'],
  [1, { tool: 'notify_user', body: 'Hi {{trigger.nmae}}' }, '"trigger.nmae" is missing'],
  [1, { tool: 'notify_user', body: '{{trigger.constructor}}' }, '"trigger.constructor" is missing'],
  [
    null,
    { tool: 'entity_read', entityId: '{{x}}' },
    '"entityId" must be a name or an id, but it is null',
  ],
  ['soon', { wait: '{{x}}' }, 'must be a duration'],
])('fails before any effect for %j', (x, step, reason) => {
  expect(runWith(x, step)).toMatchObject({
    asked: [],
    progress: { status: 'failed', error: expect.stringContaining(reason) },
  });
});

it('renders once, however many steps a value passes through', () => {
  const x = '{{secrets.key}} $& $$5 ${x}';
  const steps = [
    { set: { y: '{{x}}' } },
    { tool: 'transform', expression: '{{y}} | trim' },
    { playbook: 'P', params: { title: '{{step2.result}}' }, goalOverride: 'On {{y}}' },
  ];
  expect(argsWith(x, ...steps)).toMatchObject({ params: { title: x }, goalOverride: `On ${x}` });
});

it.each([
  [undefined, false],
  [null, false],
  ['', false],
  [[], false],
  [0, true],
])('takes %p >= 0 as %p', (x, result) => {
  expect(runWith(x, { if: 'x >= 0', then: [] }).output('if')).toEqual({ result });
});

describe.each([
  ['name = {{x}}'],
  [{ name: '{{x}}' }],
  ['{"name": "{{x}}"}'],
  ['{"name": {"$eq": {{x}} }}'],
])('the filter %j', (filter) => {
  const matches = (x) => {
    const test = compileFilter(
      argsWith(x, { tool: 'query', profileSlug: 'person', filter }).filter,
    );
    return [{ name: "x' OR '1'='1" }, { name: 'Ada' }, {}].filter(test);
  };

  it('binds a value, and never reads it as text', () =>
    expect(matches("x' OR '1'='1")).toEqual([{ name: "x' OR '1'='1" }]));
  it('matches nothing for null', () => expect(matches(null)).toEqual([]));
});

it('treats __proto__ as an ordinary name', () => {
  const steps = parseJson(
    '[{"id":"__proto__","set":{"__proto__":{"a":1}}},{"say":"{{ __proto__.a }} {{ steps.__proto__.output.__proto__.a }}"}]',
  );
  expect(new TestRun(flowOf(steps)).progress.message).toBe('1 1');
});

it.each([
  ['https://api.test/{{x}}', 'call'],
  ['{{ base }}/orders', 'call'],
  ['https://{{x}}/orders', 'send'],
  ['{{ trigger.payload.url }}', 'send'],
])('gives a call to %s the risk %s', (url, risk) => {
  const flow = flowOf([{ tool: 'fetch', url }], { variables: ['x'] });
  const start = { variables: { x: 'api.test' }, constants: { base: 'https://api.test' } };
  expect(new TestRun(flow, { url: 'https://api.test' }, start).asked[0].risk).toBe(risk);
});
