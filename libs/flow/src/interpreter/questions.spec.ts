import { DEFAULT_LIMITS, MASK } from '@playbus/contracts';
import { checkDefinition } from '../definitions';
import { call, flowOf, get, graph } from '../testing/definitions';
import { ok, TestRun } from '../testing/test-run';
import { conversationOf, openQuestions, questionChanges } from './questions';

const START = { context: { user_id: 'mia' } };
const start = (steps, variables?) => new TestRun(flowOf(steps), {}, { ...START, variables });
const texts = (run) => openQuestions(run.state).map(({ text }) => text);
const lines = (run) => conversationOf(run.events).map(({ kind, text }) => `${kind}: ${text}`);

function reply(run, text, reading: object = { value: text }, index = 0, slot?) {
  const step = openQuestions(run.state)[index].id;
  return run.send({ type: 'answer', step, answer: { by: 'mia', text, slot }, reading });
}

it('stays open after a refusal, goes on after an answer, and keeps what was said', () => {
  const run = start([
    { ask: 'How many?', into: 'count' },
    { say: ' Noted:  *${count}*\n' },
    { end: 'Bye.' },
  ]);
  reply(run, 'lots', { problem: 'Give a number.' }).restart();
  expect(run.progress.status).toBe('waiting_for_input');
  expect(openQuestions(run.state)).toMatchObject([{ userId: 'mia', problem: 'Give a number.' }]);
  reply(run, 'two', { value: 2 });
  expect(run.progress.status).toBe('completed');
  expect(lines(run)).toEqual([
    'question: How many?',
    'answer: lots',
    'refusal: Give a number.',
    'answer: two',
    'say:  Noted:  *2*\n',
    'end: Bye.',
  ]);
});

it.each([
  [0, false, []],
  [false, false, []],
  ['', false, ['Size?']],
  [4, true, ['Size?']],
])('with the starting value %j and always: %j, asks %j', (size, always, asked) => {
  expect(texts(start([{ ask: 'Size?', into: 'size', always }], { size }))).toEqual(asked);
});

it('asks for each item of a loop in turn, however many may run at once', () => {
  const body = [{ ask: 'For ${room}?', into: 'paint' }, get('a'), get('${room}/${paint}')];
  const run = start([{ each: ['hall', 'loft'], as: 'room', concurrency: 2, do: body }]);
  expect(texts(run)).toEqual(['For hall?']);
  expect(texts(reply(run, 'red').settle())).toEqual(['For loft?']);
  expect(reply(run, 'blue').settle().paths).toEqual(['a', 'hall/red', 'a', 'loft/blue']);
});

it("puts a loop's questions to named users all at once, and times each out", () => {
  const ask = { tool: 'ask_human', user_id: '${who}', question: 'Coming, ${who}?', timeout: '1h' };
  const run = start([{ each: ['al', 'bo'], as: 'who', do: [{ id: 'rsvp', ...ask }] }]);
  run.settle(({ args }) => ok({ userId: args.user }));
  expect(openQuestions(run.state).map(({ userId }) => userId)).toEqual(['al', 'bo']);
  reply(run.tick(5000), 'Yes', undefined, 1).tick(3_600_000);
  expect(run.progress.status).toBe('completed');
  expect(run.records.slice(1).map(({ output }) => output)).toEqual([
    { answer: null, by: null, response_ms: null, timed_out: true },
    { answer: 'Yes', by: 'mia', response_ms: 5000, timed_out: false },
  ]);
});

it('takes the answers of parallel branches in any order, and closes what a cancel leaves', () => {
  const nodes = {
    a: ['ask', { question: 'A?', into: 'x' }],
    b: ['ask', { question: 'B?', into: 'y' }],
    both: call('${x}/${y}'),
  };
  const flow = graph(nodes, 'start > a > both', 'start > b > both');
  expect(reply(reply(start(flow), 'second', undefined, 1), 'first').paths).toEqual([
    'first/second',
  ]);
  const cancelled = start(flow).send({ type: 'cancel', message: 'No.' });
  expect(questionChanges(cancelled.events).closed).toEqual(['a', 'b']);
  expect(texts(cancelled)).toEqual([]);
});

describe('declarations', () => {
  const check = (steps, variables: object = { pin: { secure: true } }, more = {}) =>
    checkDefinition('playbook', { name: 'Door', variables, steps, ...more }, DEFAULT_LIMITS);
  const codes = (...given: Parameters<typeof check>) =>
    check(...given).problems.map(({ severity, code }) => `${severity} ${code}`);
  const ASK = { ask: 'PIN?', into: 'pin' };

  it('sends a secure variable from the slot of its latest answer, and shows a mask', () => {
    const steps = [ASK, { say: 'Got ${pin}.' }, get('door?pin=${pin}')];
    const run = new TestRun(check(steps).runnable.flow, {}, START);
    reply(run, MASK, undefined, 0, 'pin:1');
    expect(run.progress.message).toBe(`Got ${MASK}.`);
    expect(run.asked[0].args).toMatchObject({
      url: `https://api.test/door?pin=${MASK}`,
      secrets: [{ slot: 'pin:1', part: 'url', escapes: ['url'] }],
    });
  });

  it.each([
    { if: 'pin = "1"', then: ['end'] },
    { set: { copy: '${pin}' } },
    { set: { pin: '1234' } },
    { say: '{{ pin | uppercase }}' },
    { end: { pin: '${pin}' } },
    get('{{ pin | uppercase }}'),
    get('{{ trigger.payload.pin }}'),
    { tool: 'notify_user', body: '${pin}' },
    { tool: 'create_task', title: '${pin}' },
    { tool: 'query_collection', collection: 'doors', filter: 'code = ${pin}' },
    { playbook: 'Other', params: { pin: 'x${pin}' } },
  ])('refuses a secure variable in %j', (step) => {
    expect(codes([ASK, step])).toEqual(['error secure_misused']);
  });

  it('refuses a secure value in the definition, and one in a host', () => {
    expect(codes([ASK], { pin: { secure: true, default: '1' } })).toEqual(['error secure_misused']);
    expect(codes([ASK, { tool: 'fetch', url: 'https://${pin}.test/' }])).toEqual([
      'error misplaced_secret',
    ]);
  });

  it('lets a question cover a required value, and warns of one that nothing fills', () => {
    const daily = { trigger: { type: 'schedule', cron: '0 8 * * *' } };
    const required = { pin: { required: true } };
    expect(codes([ASK], required, daily)).toEqual([]);
    expect(codes([{ say: '${pin}' }], required, daily)).toEqual(['error unfilled_variable']);
    expect(codes([{ say: '${pin}' }, ASK], { pin: {} })).toEqual(['warning missing_question']);
  });
});
