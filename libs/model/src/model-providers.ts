// The build makes this a file of its own, which is loaded at the first call to a model.
import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import type { LanguageModel } from 'ai';
import type { ModelSettings } from './model-settings';

export { generateText } from 'ai';

// Its warnings would land among the JSON lines of the log.
globalThis.AI_SDK_LOG_WARNINGS = false;

/** A redirect would carry the key to another host. */
const direct: typeof fetch = (url, request) => fetch(url, { ...request, redirect: 'error' });

export function languageModel({ provider, name, url, key }: ModelSettings): LanguageModel {
  // With no URL or key given, the Anthropic package would look for its own in the environment.
  return provider === 'anthropic'
    ? createAnthropic({ baseURL: url, apiKey: key ?? '', fetch: direct })(name)
    : createOpenAICompatible({ name: provider, baseURL: url, apiKey: key, fetch: direct })(name);
}
