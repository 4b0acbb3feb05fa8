import {
  invalidField,
  isJsonObject,
  type JsonObject,
  Refusal,
  type SlackMessage,
  stringifyJson,
} from '@playbus/contracts';
import { mayPass } from '@playbus/outbound';
import type { Settings } from '@playbus/service';
import { describeAnswer } from '../attempts/post';
import { callProvider, notConfigured, sendFailed } from './provider';

/** Slack would cut a longer text and still answer `ok`. */
const MAX_TEXT = 40_000;

const PASSING_ERRORS = [
  'ratelimited',
  'rate_limited',
  'internal_error',
  'fatal_error',
  'service_unavailable',
  'request_timeout',
];

async function callSlack(
  { slackUrl, slackToken }: Settings['sending'],
  method: string,
  args: object,
): Promise<JsonObject | Refusal> {
  if (!slackToken) return notConfigured('Slack', { PLAYBUS_SLACK_TOKEN: slackToken });
  const [type, body] =
    args instanceof URLSearchParams
      ? ['application/x-www-form-urlencoded', args.toString()]
      : ['application/json; charset=utf-8', stringifyJson(args)];
  const headers = { authorization: `Bearer ${slackToken}`, 'content-type': type };
  const answer = await callProvider(`${slackUrl}/${method}`, headers, body);
  if (answer instanceof Refusal) return answer;
  const { ok, error, needed, response_metadata: metadata } = answer.json;
  if (ok === true) return answer.json;
  const details = [
    needed && `needs ${String(needed)}`,
    isJsonObject(metadata) && metadata.messages,
  ];
  const reason = [error, ...details.flat()].filter((part) => typeof part === 'string').join('; ');
  return sendFailed(
    'slack_error',
    reason ? `Slack refused ${method}: ${reason}.` : `Slack ${describeAnswer(answer)}`,
    mayPass(answer.status) || PASSING_ERRORS.includes(String(error)),
    answer.retryAfterMs,
  );
}

export async function postToSlack(
  settings: Settings['sending'],
  { channel, text, blocks, threadTs }: SlackMessage,
): Promise<{ channel: string; ts: string } | Refusal> {
  if (text.length > MAX_TEXT) {
    const message = `text has ${text.length} characters; Slack takes ${MAX_TEXT}.`;
    return invalidField('text', 'message_too_long', message);
  }
  const args = { channel, text, blocks, thread_ts: threadTs };
  const posted = await callSlack(settings, 'chat.postMessage', args);
  if (posted instanceof Refusal) return posted;
  if (typeof posted.ts === 'string')
    return { channel: String(posted.channel ?? channel), ts: posted.ts };
  return sendFailed(
    'slack_error',
    "Slack's answer names no message. Check PLAYBUS_SLACK_URL.",
    false,
  );
}

/** The id of the Slack user with this address, which serves as the channel of a direct message. */
export async function findSlackUser(
  settings: Settings['sending'],
  email: string,
): Promise<string | Refusal> {
  const found = await callSlack(settings, 'users.lookupByEmail', new URLSearchParams({ email }));
  if (found instanceof Refusal) return found;
  const id = isJsonObject(found.user) && found.user.id;
  return typeof id === 'string'
    ? id
    : sendFailed('slack_error', `Slack has no user ${email}.`, false);
}
