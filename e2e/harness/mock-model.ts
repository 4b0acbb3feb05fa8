import type { JsonObject } from '@playbus/contracts';
import { type MockServer, startMockServer } from './mock-server';

/** Text, text that ran into the token limit, or an HTTP error. */
type Reply = string | { cutOff: string } | { status: number };

export interface MockModel extends Pick<MockServer, 'url' | 'requests' | 'stop'> {
  /** The settings that point Playbus at it. */
  settings(provider: 'anthropic' | 'openai'): Record<string, string>;
  /** Sets the next replies, one for each request. Past the last it answers 500. */
  reply(...replies: Reply[]): void;
}

const KEY = 'mock-model-key';

function message(model: unknown, text: string, isCutOff: boolean): object {
  return {
    id: 'msg_mock',
    type: 'message',
    role: 'assistant',
    model,
    content: [{ type: 'text', text }],
    stop_reason: isCutOff ? 'max_tokens' : 'end_turn',
    stop_sequence: null,
    usage: { input_tokens: 10, output_tokens: 5 },
  };
}

function completion(model: unknown, content: string, isCutOff: boolean): object {
  const finish_reason = isCutOff ? 'length' : 'stop';
  return {
    id: 'chatcmpl-mock',
    object: 'chat.completion',
    created: 0,
    model,
    choices: [{ index: 0, message: { role: 'assistant', content }, finish_reason }],
    usage: { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 },
  };
}

function failure(status: number): { status: number; body: object } {
  return { status, body: { type: 'error', error: { type: 'api_error', message: 'Mock failure' } } };
}

/** A server on loopback that speaks Anthropic's Messages API and OpenAI's Chat Completions. */
export async function startMockModel(): Promise<MockModel> {
  let replies: Reply[] = [];
  const { url, requests, stop } = await startMockServer(({ path, headers, body }) => {
    const isAnthropic = path === '/v1/messages';
    if (!isAnthropic && path !== '/v1/chat/completions') return failure(404);
    const key = isAnthropic ? headers['x-api-key'] : headers.authorization;
    if (key !== (isAnthropic ? KEY : `Bearer ${KEY}`)) return failure(401);
    const { model, messages, max_tokens } = (body ?? {}) as JsonObject;
    const isComplete = !isAnthropic || (max_tokens && headers['anthropic-version']);
    if (!model || !Array.isArray(messages) || !isComplete) return failure(400);
    const reply = replies.shift() ?? { status: 500 };
    const write = isAnthropic ? message : completion;
    if (typeof reply === 'string') return { body: write(model, reply, false) };
    return 'cutOff' in reply ? { body: write(model, reply.cutOff, true) } : failure(reply.status);
  });
  return {
    url,
    requests,
    stop,
    settings: (provider) => ({
      PLAYBUS_MODEL: `${provider}:mock-1`,
      PLAYBUS_MODEL_URL: url,
      PLAYBUS_MODEL_KEY: KEY,
    }),
    reply: (...next: Reply[]): void => {
      replies = next;
    },
  };
}
