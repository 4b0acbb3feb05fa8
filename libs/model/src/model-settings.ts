export interface ModelSettings {
  /** `openai` is any server that speaks Chat Completions. */
  provider: 'anthropic' | 'openai';
  name: string;
  /** What comes before `/messages` or `/chat/completions`. */
  url: string;
  key?: string;
}

type Optional = (
  name: string,
  valid: (value: string) => boolean,
  rule: string,
) => string | undefined;

const HOSTED = { anthropic: 'https://api.anthropic.com', openai: 'https://api.openai.com' };

function isServer(url: string): boolean {
  return /^https?:\/\/[^@?#]+$/i.test(url) && URL.canParse(url);
}

/** Nothing when `PLAYBUS_MODEL` is unset. Throws an error that names a faulty setting. */
export function readModelSettings(optional: Optional): ModelSettings | undefined {
  const model = optional(
    'PLAYBUS_MODEL',
    (value) => /^(anthropic|openai):\S+$/.test(value),
    'anthropic:<model> or openai:<model>',
  );
  if (!model) return undefined;
  const given = optional(
    'PLAYBUS_MODEL_URL',
    isServer,
    'an http:// or https:// URL with no password or query',
  );
  const key = optional('PLAYBUS_MODEL_KEY', (value) => /^[!-~]+$/.test(value), 'one word');
  if (!given && !key) {
    throw new Error(
      'PLAYBUS_MODEL needs PLAYBUS_MODEL_KEY, or PLAYBUS_MODEL_URL for your own server.',
    );
  }
  const provider = model.startsWith('openai:') ? 'openai' : 'anthropic';
  const { origin, pathname } = new URL(given ?? HOSTED[provider]);
  const path = pathname.replace(/(\/chat\/completions|\/messages)?\/*$/, '') || '/v1';
  return { provider, name: model.slice(provider.length + 1), url: origin + path, key };
}
