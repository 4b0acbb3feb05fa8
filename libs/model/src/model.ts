import { type Json, type JsonObject, sameJson, stringifyJson } from '@playbus/contracts';
import type { generateText, ModelMessage } from 'ai';
import { z } from 'zod';
import { findJson } from './find-json';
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

/** Holds neither the prompt nor the key, so it can be logged. */
export class ModelFailure extends Error {
  constructor(
    readonly code: 'model_unavailable' | 'model_refused' | 'model_cut_off' | 'model_bad_answer',
    message: string,
  ) {
    super(message);
  }
}

function failureOf(cause: unknown): ModelFailure {
  const { statusCode = 0, isRetryable, name } = cause as Error & JsonObject;
  if (Number(statusCode) >= 400) {
    const code = isRetryable ? 'model_unavailable' : 'model_refused';
    return new ModelFailure(code, `The model's server answered with status ${statusCode}.`);
  }
  const what = name === 'TimeoutError' ? 'did not answer in time' : 'gave no usable answer';
  return new ModelFailure('model_unavailable', `The model's server ${what}.`);
}

/** The one value in a reply that fits the schema, or what to tell the model. */
function pick(reply: string, schema: z.ZodType): { value: Json } | { fault: string } {
  const checked = findJson(reply).map((value) => ({
    value,
    // zod takes no bigint for a number, so it checks a rounded copy.
    error: schema.safeParse(JSON.parse(stringifyJson(value))).error,
  }));
  const [first, ...others] = checked.filter(({ error }) => !error);
  if (first && others.every(({ value }) => sameJson(value, first.value))) return first;
  const error = first ? undefined : checked.at(-1)?.error;
  return { fault: error ? z.prettifyError(error) : 'It must hold exactly one JSON value.' };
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
      const picked = isCutOff ? { fault: 'It was cut off. Be briefer.' } : pick(reply.text, check);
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
