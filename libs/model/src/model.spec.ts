import { parseJson } from '@playbus/contracts';
import { Model } from './model';

afterEach(() => jest.restoreAllMocks());

/** What a turn sends to this server, which is never reached, and how its answer is reported. */
async function attempt(url: string, status: number) {
  const fetched = jest.spyOn(globalThis, 'fetch').mockResolvedValue(new Response('{}', { status }));
  const model = new Model({ provider: 'openai', name: 'small', url, key: 'k' });
  const conversation = { system: 'Be brief.', task: 'Count', tools: [], transcript: [] };
  const { message } = await model.converse(conversation).catch((error) => error);
  return { message, body: parseJson(fetched.mock.calls[0][1].body as string) };
}

it.each([
  ['https://api.openai.com/v1', 'max_completion_tokens', 'max_tokens'],
  ['http://localhost:11434/v1', 'max_tokens', 'max_completion_tokens'],
])('limits a reply of %s with %s', async (url, used, unused) => {
  const { body } = await attempt(url, 400);
  expect(body).toHaveProperty(used, 8192);
  expect(body).not.toHaveProperty(unused);
});

it('names the setting that a refusal points to', async () => {
  expect((await attempt('http://localhost:11434/v1', 401)).message).toContain('PLAYBUS_MODEL_KEY');
});
