import {
  type Conversation,
  type Json,
  type JsonObject,
  type ModelTurn,
  parseJson,
  stringifyJson,
} from '@playbus/contracts';
import type { generateText, ModelMessage } from 'ai';
import { z } from 'zod';
import { requestOf, turnOf } from './conversation';
import { pickJson } from './find-json';
import type { ModelSettings } from './model-settings';

type Turn = Pick<
  Parameters<typeof generateText>[0],
  'system' | 'tools' | 'maxOutputTokens' | 'abortSignal'
> & { messages: ModelMessage[] };

interface JsonQuestion {
  instructions: string;
  /** Text from users belongs here, never in the instructions. */
  input: string;
  /** A JSON Schema. */
  schema: JsonObject;
  /** For each attempt. */
  maxOutputTokens?: number;
  /** For all attempts together. */
  timeoutMs?: number;
}

interface JsonAnswer {
  value: Json;
  usage: { inputTokens: number; outputTokens: number };
}

const ATTEMPTS = 2;
const TURN_OUTPUT_TOKENS = 8192;
/** A model on a small machine of one's own can take minutes. */
const TURN_TIMEOUT_MS = 300_000;

/** Holds neither the prompt nor the key, so it can be logged. */
export class ModelFailure extends Error {
  constructor(
    readonly code: 'model_unavailable' | 'model_refused' | 'model_cut_off' | 'model_bad_answer',
    message: string,
    /** The server's `Retry-After` header. */
    readonly retryAfter?: string,
  ) {
    super(message);
  }
}

/** The server's own words may quote the prompt or the key, so they are not passed on. */
const ADVICE: Record<number, string> = {
  401: ' Check PLAYBUS_MODEL_KEY.',
  404: ' Check PLAYBUS_MODEL and PLAYBUS_MODEL_URL.',
};

function failureOf(cause: unknown): ModelFailure {
  const { statusCode = 0, isRetryable, name } = cause as Error & JsonObject;
  const { responseHeaders } = cause as { responseHeaders?: Record<string, string> };
  if (Number(statusCode) >= 400) {
    const code = isRetryable ? 'model_unavailable' : 'model_refused';
    const message = `The model's server answered with status ${statusCode}.${ADVICE[Number(statusCode)] ?? ''}`;
    return new ModelFailure(code, message, responseHeaders?.['retry-after']);
  }
  const what = name === 'TimeoutError' ? 'did not answer in time' : 'gave no usable answer';
  return new ModelFailure('model_unavailable', `The model's server ${what}.`);
}

/** Anthropic sends a call's arguments inside its response, which the package reads with `JSON.parse`. */
function exactInputs(response: string): string[] {
  const { content } = parseJson(response) as { content: JsonObject[] };
  return content.filter(({ type }) => type === 'tool_use').map(({ input }) => stringifyJson(input));
}

/** The operator's model. Inject it with `@Optional()`: there is none unless one is configured. */
export class Model {
  constructor(private readonly settings: ModelSettings) {}

  static from(settings?: ModelSettings): Model | undefined {
    return settings && new Model(settings);
  }

  /** One call, never repeated here: a caller's retries can be durable. Throws `ModelFailure`. */
  async turn(turn: Turn): ReturnType<typeof generateText> {
    const { generateText, languageModel } = await import('./model-providers');
    const model = languageModel(this.settings);
    return generateText({ ...turn, model, maxRetries: 0 }).catch((cause: unknown) => {
      throw failureOf(cause);
    });
  }

  /** As `PLAYBUS_MODEL` spells it. */
  get name(): string {
    return `${this.settings.provider}:${this.settings.name}`;
  }

  /** An agent's next turn. Like `turn`, it is never repeated here, and throws `ModelFailure`. */
  async converse(conversation: Conversation): Promise<ModelTurn> {
    const { languageModel } = await import('./model-providers');
    let response: string | undefined;
    const keep =
      this.settings.provider === 'anthropic'
        ? (text: string): void => void (response = text)
        : undefined;
    const request = {
      ...requestOf(conversation),
      maxOutputTokens: TURN_OUTPUT_TOKENS,
      abortSignal: AbortSignal.timeout(TURN_TIMEOUT_MS),
    };
    const reply = await Promise.resolve(
      languageModel(this.settings, keep).doGenerate(request),
    ).catch((cause: unknown) => {
      throw failureOf(cause);
    });
    return turnOf(reply, conversation.outputSchema, response ? exactInputs(response) : undefined);
  }

  /** A reply that is cut off or does not fit is asked for once more. Throws `ModelFailure`. */
  async json(question: JsonQuestion): Promise<JsonAnswer> {
    const { instructions, input, schema, maxOutputTokens = 4096, timeoutMs = 60_000 } = question;
    // Servers differ in which schemas they can enforce, but every model can read one.
    const system = `${instructions}\n\nReply with one JSON value that fits this JSON Schema, and nothing else:\n${stringifyJson(schema)}`;
    const check = z.fromJSONSchema(schema);
    const abortSignal = AbortSignal.timeout(timeoutMs);
    const messages: ModelMessage[] = [{ role: 'user', content: input }];
    const usage = { inputTokens: 0, outputTokens: 0 };
    for (let attempt = 1; ; attempt++) {
      const reply = await this.turn({ system, messages, maxOutputTokens, abortSignal });
      usage.inputTokens += reply.usage.inputTokens ?? 0;
      usage.outputTokens += reply.usage.outputTokens ?? 0;
      const isCutOff = reply.finishReason === 'length';
      const picked = isCutOff
        ? { fault: 'It was cut off. Be briefer.' }
        : pickJson(reply.text, check);
      if ('value' in picked) return { value: picked.value, usage };
      if (attempt === ATTEMPTS) {
        throw isCutOff
          ? new ModelFailure('model_cut_off', "The model's reply was cut off at its token limit.")
          : new ModelFailure(
              'model_bad_answer',
              'The model did not reply with the JSON asked for.',
            );
      }
      messages.push(
        { role: 'assistant', content: reply.text.trim() || '(nothing)' },
        {
          role: 'user',
          content: `That reply cannot be used. ${picked.fault}\nSend all of the JSON again.`,
        },
      );
    }
  }
}
