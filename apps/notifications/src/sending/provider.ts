// What the senders of email, Slack and SMS have in common.
import { isJsonObject, type JsonObject, parseJsonOr, Refusal } from '@playbus/contracts';
import { Agent } from 'undici';
import { post, type Posted } from '../attempts/post';

/** Execution waits 20 seconds for an attempt, and the send has to be logged within them too. */
export const SEND_TIMEOUT_MS = 17_000;
const CONNECT_TIMEOUT_MS = 5000;

/** Unguarded, because it only ever calls URLs from the operator's settings. */
const operatorAgent = new Agent({ connect: { timeout: CONNECT_TIMEOUT_MS } });

export interface ProviderAnswer extends Posted {
  /** Empty unless the answer is a JSON object. */
  json: JsonObject;
}

export async function callProvider(
  url: string,
  headers: Record<string, string>,
  body: string,
): Promise<ProviderAnswer | Refusal> {
  const timeoutMs = SEND_TIMEOUT_MS - CONNECT_TIMEOUT_MS;
  const answer = await post(operatorAgent, { url, headers, body, timeoutMs });
  if (answer instanceof Refusal) return answer;
  const json = parseJsonOr(answer.text, null);
  return { ...answer, json: isJsonObject(json) ? json : {} };
}

export function sendFailed(
  code: string,
  message: string,
  transient: boolean,
  retryAfterMs?: number,
): Refusal {
  return new Refusal(transient ? 'transient' : 'conflict', code, message, undefined, retryAfterMs);
}

/** Names those of the channel's settings that have no value. */
export function notConfigured(channel: string, settings: Record<string, unknown>): Refusal {
  const missing = Object.keys(settings).filter((name) => !settings[name]);
  const message = `${channel} is not set up, so nothing was sent. Set ${missing.join(' and ')}.`;
  return sendFailed('channel_not_configured', message, false);
}
