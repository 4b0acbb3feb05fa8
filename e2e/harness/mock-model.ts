import { type Json, type JsonObject, parseJson, stringifyJson } from '@playbus/contracts';
import { type MockServer, startMockServer } from './mock-server';

/** Text, text that ran into the token limit, tool calls, or an HTTP error. */
export type Reply =
  | string
  | { cutOff: string }
  | { calls: { name: string; input: Json }[]; text?: string }
  | { status: number; retryAfter?: string };

/** A request, whichever provider's it is. */
export interface Prompt {
  system: string;
  /** The first message of the user. */
  task: string;
  tools: string[];
  /** How many replies the model has given in this conversation. */
  turn: number;
  /** Of all tool calls so far. */
  results: Json[];
}

type Script = (prompt: Prompt) => Reply | Promise<Reply>;

export interface MockModel extends Pick<MockServer, 'url' | 'requests' | 'stop'> {
  /** The settings that point Playbus at it. */
  settings(provider: 'anthropic' | 'openai'): Record<string, string>;
  /** Sets the next replies, one for each request. Past the last it answers 500. */
  reply(...replies: Reply[]): void;
  /** Sets how it replies from now on. */
  script(script: Script): void;
  prompts: Prompt[];
}

interface Said {
  text: string;
  isCutOff: boolean;
  calls: { id: string; name: string; input: Json }[];
}

const KEY = 'mock-model-key';
const TOOL_NAME = /^[\w-]{1,64}$/;

function message(model: unknown, { text, isCutOff, calls }: Said): object {
  const uses = calls.map((call) => ({ type: 'tool_use', ...call }));
  return {
    id: 'msg_mock',
    type: 'message',
    role: 'assistant',
    model,
    content: [...(text || uses.length === 0 ? [{ type: 'text', text }] : []), ...uses],
    stop_reason: isCutOff ? 'max_tokens' : uses.length > 0 ? 'tool_use' : 'end_turn',
    stop_sequence: null,
    usage: { input_tokens: 10, output_tokens: 5 },
  };
}

function completion(model: unknown, { text, isCutOff, calls }: Said): object {
  const tool_calls = calls.map(({ id, name, input }) => ({
    id,
    type: 'function',
    function: { name, arguments: typeof input === 'string' ? input : stringifyJson(input) },
  }));
  const said = calls.length > 0 ? { content: text || null, tool_calls } : { content: text };
  const finish_reason = isCutOff ? 'length' : calls.length > 0 ? 'tool_calls' : 'stop';
  return {
    id: 'chatcmpl-mock',
    object: 'chat.completion',
    created: 0,
    model,
    choices: [{ index: 0, message: { role: 'assistant', ...said }, finish_reason }],
    usage: { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 },
  };
}

function failure(status: number): { status: number; body: object } {
  return { status, body: { type: 'error', error: { type: 'api_error', message: 'Mock failure' } } };
}

function listOf(value: Json | undefined): JsonObject[] {
  return Array.isArray(value) ? (value as JsonObject[]) : [];
}

function textOf(content: Json | undefined): string {
  if (typeof content === 'string') return content;
  return listOf(content).reduce((all, { text = '' }) => all + (text as string), '');
}

/** Nothing if the provider would refuse it: a faulty tool, or a call whose result does not come next. */
function promptOf(body: JsonObject, isAnthropic: boolean): Prompt | undefined {
  const messages = listOf(body.messages);
  const tools = listOf(body.tools).map((tool) => (tool.function ?? tool) as JsonObject);
  const schemaOf = (tool: JsonObject): JsonObject | undefined =>
    tool[isAnthropic ? 'input_schema' : 'parameters'] as JsonObject | undefined;
  if (tools.some((one) => !TOOL_NAME.test(one.name as string) || schemaOf(one)?.type !== 'object'))
    return undefined;
  const results: Json[] = [];
  let open: (Json | undefined)[] = [];
  for (const one of messages) {
    const blocks = (type: string): JsonObject[] =>
      listOf(one.content).filter((block) => block.type === type);
    for (const result of one.role === 'tool' ? [one] : blocks('tool_result')) {
      if (open.shift() !== (result.tool_call_id ?? result.tool_use_id)) return undefined;
      results.push(parseJson(textOf(result.content)));
    }
    if (one.role === 'tool') continue;
    if (open.length > 0) return undefined;
    open = [...listOf(one.tool_calls), ...blocks('tool_use')].map(({ id }) => id);
  }
  if (open.length > 0 || messages.at(-1)?.role === 'assistant') return undefined;
  const from = (role: string): JsonObject[] => messages.filter((one) => one.role === role);
  return {
    system: textOf(isAnthropic ? body.system : from('system')[0]?.content),
    task: textOf(from('user')[0]?.content),
    tools: tools.map(({ name }) => name as string),
    turn: from('assistant').length,
    results,
  };
}

/** A server on loopback that speaks Anthropic's Messages API and OpenAI's Chat Completions. */
export async function startMockModel(): Promise<MockModel> {
  let script: Script = () => ({ status: 500 });
  let serial = 0;
  const prompts: Prompt[] = [];
  const { url, requests, stop } = await startMockServer(async ({ path, headers, body }) => {
    const isAnthropic = path === '/v1/messages';
    if (!isAnthropic && path !== '/v1/chat/completions') return failure(404);
    const key = isAnthropic ? headers['x-api-key'] : headers.authorization;
    if (key !== (isAnthropic ? KEY : `Bearer ${KEY}`)) return failure(401);
    const { model, messages, max_tokens } = (body ?? {}) as JsonObject;
    const isComplete = !isAnthropic || (max_tokens && headers['anthropic-version']);
    if (!model || !Array.isArray(messages) || !isComplete) return failure(400);
    const prompt = promptOf(body as JsonObject, isAnthropic);
    if (!prompt) return failure(400);
    prompts.push(prompt);
    const given = await script(prompt);
    const reply = typeof given === 'string' ? { text: given, calls: [] } : given;
    if ('status' in reply) {
      const { status, retryAfter } = reply;
      return {
        ...failure(status),
        headers: retryAfter ? { 'retry-after': retryAfter } : undefined,
      };
    }
    const said: Said =
      'cutOff' in reply
        ? { text: reply.cutOff, isCutOff: true, calls: [] }
        : {
            text: reply.text ?? '',
            isCutOff: false,
            calls: reply.calls.map((call) => ({ id: `call_${++serial}`, ...call })),
          };
    return { body: (isAnthropic ? message : completion)(model, said) };
  });
  return {
    url,
    requests,
    prompts,
    stop,
    settings: (provider) => ({
      PLAYBUS_MODEL: `${provider}:mock-1`,
      PLAYBUS_MODEL_URL: url,
      PLAYBUS_MODEL_KEY: KEY,
    }),
    reply: (...replies: Reply[]): void => {
      script = (): Reply => replies.shift() ?? { status: 500 };
    },
    script: (next: Script): void => {
      script = next;
    },
  };
}
