// An agent's transcript as a provider's prompt, and the provider's reply as a turn.
import {
  type Conversation,
  isJsonObject,
  type Json,
  type JsonObject,
  type ModelTurn,
  nestsDeeperThan,
  parseJsonOr,
  storableText,
  stringifyJson,
  type ToolCall,
} from '@playbus/contracts';
import { z } from 'zod';
import { findJson, pickJson } from './find-json';
import type { ProviderModel } from './model-providers';

type Request = Parameters<ProviderModel['doGenerate']>[0];
type Reply = Awaited<ReturnType<ProviderModel['doGenerate']>>;
type Message = Request['prompt'][number];

const MAX_NESTING = 64;
const MAX_NAME = 200;

function said(role: 'user' | 'assistant', text: string): Message {
  return { role, content: [{ type: 'text', text }] };
}

/** The providers' packages cannot print a bigint, so the model is reminded of its digits as text. */
function printable(input: Json): unknown {
  if (typeof input === 'bigint') return String(input);
  if (Array.isArray(input)) return input.map(printable);
  if (!isJsonObject(input)) return input;
  return Object.fromEntries(Object.entries(input).map(([key, value]) => [key, printable(value)]));
}

function turnMessages({ text, calls, fault }: ModelTurn): Message[] {
  if (calls.length === 0) {
    const reply = said('assistant', text.trim() || '(nothing)');
    const again = `That reply cannot be used. ${fault?.message}\nSend all of it again.`;
    return fault ? [reply, said('user', again)] : [reply];
  }
  const uses = calls.map(({ id: toolCallId, name: toolName, input }) => ({
    type: 'tool-call' as const,
    toolCallId,
    toolName,
    input: typeof input === 'string' ? {} : printable(input),
  }));
  const words = text.trim() ? [{ type: 'text' as const, text }] : [];
  return [{ role: 'assistant', content: [...words, ...uses] }];
}

export function requestOf({ system, task, tools, transcript }: Conversation): Request {
  const prompt: Message[] = [{ role: 'system', content: system }, said('user', task)];
  for (const [index, entry] of transcript.entries()) {
    const before = transcript[index - 1];
    if (entry.type === 'turn') prompt.push(...turnMessages(entry));
    if (entry.type === 'objection') prompt.push(said('user', `It is not done. ${entry.text}`));
    if (entry.type === 'brief' && before?.type === 'turn' && 'answer' in before)
      prompt.push(said('user', 'The work was interrupted. Go on.'));
    if (entry.type !== 'result') continue;
    const { callId: toolCallId, name: toolName, status } = entry;
    const type = status === 'done' ? 'text' : 'error-text';
    const output = { type, value: stringifyJson(entry.output) } as const;
    prompt.push({ role: 'tool', content: [{ type: 'tool-result', toolCallId, toolName, output }] });
  }
  return {
    prompt,
    tools: tools.map(({ name, description, parameters }) => ({
      type: 'function',
      name,
      description,
      inputSchema: { type: 'object', properties: {}, ...JSON.parse(stringifyJson(parameters)) },
    })),
  };
}

function inputOf(text: string): ToolCall['input'] {
  const input = parseJsonOr(text.trim() || '{}', null);
  // Of anything else the model is told, and it may try again.
  return isJsonObject(input) && !nestsDeeperThan(input, MAX_NESTING) ? input : storableText(text);
}

/** Without a schema, a reply is JSON if it ends in its only object or list, which stands apart. */
function readAnswer(text: string, schema?: JsonObject): Pick<ModelTurn, 'answer' | 'fault'> {
  const bad = (message: string): Pick<ModelTurn, 'fault'> => ({
    fault: { code: 'model_bad_answer', message },
  });
  if (schema) {
    const picked = pickJson(text, z.fromJSONSchema(schema));
    return 'value' in picked ? { answer: picked.value } : bad(picked.fault);
  }
  if (!text) return bad('It is empty.');
  const [value, another] = findJson(text);
  const standsApart = /(?:^|[\n:]|```\w*) *[[{]/.test(text) && /(?:[\]}]|```)$/.test(text);
  const isJson = typeof value === 'object' && another === undefined && standsApart;
  return { answer: isJson ? value : text };
}

/** `exactInputs`: the calls' arguments from the response itself, where the package has rounded them. */
export function turnOf(reply: Reply, schema?: JsonObject, exactInputs?: string[]): ModelTurn {
  const { content, finishReason, usage } = reply;
  const whole = content.map((part) => (part.type === 'text' ? part.text : '')).join('');
  const text = storableText(whole.replace(/^\s*<think>[^]*?<\/think>/, '').trim());
  const turn: ModelTurn = {
    type: 'turn',
    text,
    calls: [],
    usage: {
      inputTokens: usage.inputTokens.total ?? 0,
      outputTokens: usage.outputTokens.total ?? 0,
    },
  };
  if (finishReason.unified === 'length') {
    const message = 'It was cut off at the token limit, and must be briefer.';
    return { ...turn, fault: { code: 'model_cut_off', message } };
  }
  if (finishReason.unified === 'content-filter')
    return { ...turn, fault: { code: 'model_refused', message: 'The provider withheld it.' } };
  const calls = content
    .filter((part) => part.type === 'tool-call')
    .map(({ toolCallId, toolName, input }, index) => ({
      id: storableText(toolCallId),
      name: storableText(toolName.slice(0, MAX_NAME)),
      input: inputOf(exactInputs?.[index] ?? input),
    }));
  return calls.length > 0 ? { ...turn, calls } : { ...turn, ...readAnswer(text, schema) };
}
