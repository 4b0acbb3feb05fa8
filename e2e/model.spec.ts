import { Model } from '@playbus/model';
import { readSettings } from '@playbus/service';
import { type MockModel, startMockModel, startMockServer } from './harness';

const base = {
  PLAYBUS_DATABASE_URL: 'postgres://unused',
  PLAYBUS_NATS_URL: 'nats://unused',
  PLAYBUS_SECRET_KEY: '0'.repeat(64),
};
const settingsOf = (environment: object) => readSettings({ ...base, ...environment }).model;
const question = {
  instructions: 'Name the colour.',
  input: 'A ripe lemon',
  schema: { type: 'object', properties: { colour: { type: 'string' } }, required: ['colour'] },
};
const YELLOW = '{"colour":"yellow"}';

let mock: MockModel;
beforeEach(async () => (mock = await startMockModel()));
afterEach(() => mock.stop());

describe.each(['anthropic', 'openai'] as const)('a model at %s', (provider) => {
  const model = (more = {}) => Model.from(settingsOf({ ...mock.settings(provider), ...more }))!;

  it.each([
    [YELLOW, { colour: 'yellow' }],
    ['```json\n' + YELLOW + '\n```', { colour: 'yellow' }],
    [`Lemons [1] are "bright", so:\n${YELLOW}\nAnything else?`, { colour: 'yellow' }],
    ['Here:\n```\n{"colour":"```json\\n{\\"}\\n```"}\n```', { colour: '```json\n{"}\n```' }],
    [`<think>{"colour":"green"}?</think>${YELLOW}`, { colour: 'yellow' }],
    ['{"colour":"red","id":9007199254740993}', { colour: 'red', id: 9007199254740993n }],
  ])('is read from %j', async (reply, value) => {
    mock.reply(reply);
    const usage = { inputTokens: 10, outputTokens: 5 };
    expect(await model().json(question)).toEqual({ value, usage });
    expect(mock.requests[0]!.text).toContain('A ripe lemon');
  });

  it.each([
    [{ cutOff: '{"colour":"yel' }, 'model_cut_off'],
    [{ cutOff: YELLOW }, 'model_cut_off'],
    ['{"colour":7}', 'model_bad_answer'],
    [`{"shade":${YELLOW}`, 'model_bad_answer'],
    [`${YELLOW} or {"colour":"green"}`, 'model_bad_answer'],
    ['', 'model_bad_answer'],
  ])('is asked once more after %j, and then fails', async (reply, code) => {
    mock.reply(reply, YELLOW, reply, reply, YELLOW);
    expect((await model().json(question)).usage.outputTokens).toBe(10);
    await expect(model().json(question)).rejects.toMatchObject({ code });
    expect(mock.requests).toHaveLength(4);
  });

  it('tells a passing failure from a lasting one', async () => {
    mock.reply({ status: 429 });
    await expect(model().json(question)).rejects.toMatchObject({ code: 'model_unavailable' });
    await expect(model({ PLAYBUS_MODEL_KEY: 'other' }).json(question)).rejects.toMatchObject({
      code: 'model_refused',
      message: "The model's server answered with status 401. Check PLAYBUS_MODEL_KEY.",
    });
  });

  it('follows no redirect, and does not wait for ever', async () => {
    const other = await startMockServer(({ path }) => ({
      status: 307,
      headers: { location: mock.url + path },
    }));
    const moved = model({ PLAYBUS_MODEL_URL: other.url });
    await expect(moved.json(question)).rejects.toMatchObject({ code: 'model_unavailable' });
    other.answer(() => undefined);
    await expect(moved.json({ ...question, timeoutMs: 50 })).rejects.toThrow('in time');
    await other.stop();
    expect(mock.requests).toEqual([]);
  });
});

it('is absent unless it is set, and names a faulty setting', () => {
  expect(Model.from(settingsOf({}))).toBeUndefined();
  expect(() => settingsOf({ PLAYBUS_MODEL: 'gpt' })).toThrow('anthropic:<model> or openai:');
  expect(() => settingsOf({ PLAYBUS_MODEL: 'openai:a' })).toThrow('PLAYBUS_MODEL_KEY');
  expect(
    settingsOf({ PLAYBUS_MODEL: 'openai:small:8b', PLAYBUS_MODEL_URL: `${mock.url}/v1/` }),
  ).toEqual({ provider: 'openai', name: 'small:8b', url: `${mock.url}/v1` });
});
