import { Model, readModelSettings } from '@playbus/model';
import { type MockModel, startMockModel } from './harness';

let mock: MockModel;
beforeAll(async () => {
  mock = await startMockModel();
});
afterAll(() => mock.stop());

const parameters = { type: 'object', properties: { sku: { type: 'integer' } } };
const TOOL = { name: 'count_stock', description: 'Count it.', parameters };
const OPENING = { system: 'Be brief.', task: 'Count.', tools: [TOOL], transcript: [] };
const BIG = 9007199254740993n;

const WIRE = {
  anthropic: (id) => ({
    max_tokens: 8192,
    system: [{ type: 'text', text: 'Be brief.' }],
    tools: [{ name: TOOL.name, description: TOOL.description, input_schema: parameters }],
    messages: [
      { role: 'user', content: [{ type: 'text', text: 'Count.' }] },
      { role: 'assistant', content: [{ type: 'tool_use', id, name: TOOL.name, input: {} }] },
      { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, is_error: true }] },
    ],
  }),
  openai: (id) => ({
    tools: [{ type: 'function', function: TOOL }],
    messages: [
      { role: 'system', content: 'Be brief.' },
      { role: 'user', content: 'Count.' },
      { role: 'assistant', tool_calls: [{ id, type: 'function', function: { name: TOOL.name } }] },
      { role: 'tool', tool_call_id: id, content: '"No"' },
    ],
  }),
};

describe.each(['anthropic', 'openai'] as const)("an agent's turn on %s", (provider) => {
  const converse = (rest = {}) =>
    new Model(readModelSettings((name) => mock.settings(provider)[name])).converse({
      ...OPENING,
      ...rest,
    });

  it('reads a call with all its digits, and sends its result back', async () => {
    mock.reply({ calls: [{ name: TOOL.name, input: { sku: BIG } }] }, 'None left.');
    const turn = await converse();
    expect(turn.usage).toEqual({ inputTokens: 10, outputTokens: 5 });
    const [{ id, name, input }] = turn.calls;
    expect(String(input.sku)).toBe(String(BIG));
    const result = { type: 'result', callId: id, name, status: 'failed', output: 'No' };
    expect((await converse({ transcript: [turn, result] })).answer).toBe('None left.');
    expect(mock.requests.at(-1).body).toMatchObject(WIRE[provider](id));
  });

  it.each([
    ['```json\n[{"a":1}]\n```', [{ a: 1 }]],
    ['Here it is: {"a":1}', { a: 1 }],
    ['{"a":"```json\\n{}\\n```"}', { a: '```json\n{}\n```' }],
    ['Stock is low, see note [1]', 'Stock is low, see note [1]'],
  ])('reads %j', async (text, answer) => {
    mock.reply(text);
    expect((await converse()).answer).toEqual(answer);
  });

  it('patches up nothing', async () => {
    const outputSchema = { type: 'object', required: ['a'], properties: { a: { type: 'number' } } };
    mock.reply({ cutOff: '{"a":1}' }, '{"a":"one"}', '{"a":1}');
    const [cut, misfit] = [await converse({ outputSchema }), await converse({ outputSchema })];
    expect([cut.fault.code, misfit.fault.code]).toEqual(['model_cut_off', 'model_bad_answer']);
    expect((await converse({ outputSchema, transcript: [misfit] })).answer).toEqual({ a: 1 });
    expect(mock.requests.at(-1).text).toContain('expected number');
  });

  it('tells a busy server from a refusal', async () => {
    mock.reply({ status: 429, retryAfter: '90' }, { status: 400 });
    await expect(converse()).rejects.toMatchObject({ code: 'model_unavailable', retryAfter: '90' });
    await expect(converse()).rejects.toMatchObject({ code: 'model_refused' });
  });
});
