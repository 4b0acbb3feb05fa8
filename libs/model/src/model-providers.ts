// The build makes this a file of its own, which is loaded at the first call to a model.
import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import type { ModelSettings } from './model-settings';

export { generateText } from 'ai';

// Its warnings would land among the JSON lines of the log.
globalThis.AI_SDK_LOG_WARNINGS = false;

export type ProviderModel = ReturnType<ReturnType<typeof createAnthropic>>;

type Body = Record<string, unknown>;

/** OpenAI's own reasoning models refuse `max_tokens`, and many other servers know no other name. */
function forOpenAi({ max_tokens: limit, ...body }: Body): Body {
  return { ...body, max_completion_tokens: limit };
}

/** `keep` is given the text of each response. */
export function languageModel(
  { provider, name, url, key }: ModelSettings,
  keep?: (text: string) => void,
): ProviderModel {
  const direct: typeof fetch = async (address, request) => {
    // A redirect would carry the key to another host.
    const response = await fetch(address, { ...request, redirect: 'error' });
    keep?.(await response.clone().text());
    return response;
  };
  const shared = { baseURL: url, fetch: direct };
  // With no URL or key given, the Anthropic package would look for its own in the environment.
  if (provider === 'anthropic') return createAnthropic({ ...shared, apiKey: key ?? '' })(name);
  const transformRequestBody = new URL(url).host === 'api.openai.com' ? forOpenAi : undefined;
  return createOpenAICompatible({ ...shared, name: provider, apiKey: key, transformRequestBody })(
    name,
  );
}
