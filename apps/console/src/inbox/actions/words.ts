import { type Json, type Proposal, stringifyJson } from '@playbus/contracts';

const VERBS = new Map([
  ['email.send', 'Send an email'],
  ['sms.send', 'Send a text message'],
  ['slack.send', 'Post in Slack'],
  ['http.request', 'Call a URL'],
  ['run.continue', 'Pass a gate'],
  ['agent.start', 'Start an agent'],
  ['notification.create', 'Notify someone'],
]);

const LABELS = new Map([
  ['profileSlug', 'Kind'],
  ['url', 'URL'],
]);

/** `replyTo` and `reply_to` are both "Reply to". */
export function labelOf(name: string): string {
  const words = name.replace(/(?<=[a-z])(?=[A-Z])|_/g, ' ').toLowerCase();
  return LABELS.get(name) ?? words.charAt(0).toUpperCase() + words.slice(1);
}

export function verbInWords(verb: string): string {
  const words = verb.replace('entity.', 'record.').split('.').toReversed().join(' ');
  return VERBS.get(verb) ?? labelOf(words);
}

export function plainText(value: Json | undefined): string {
  if (value === undefined) return '';
  return typeof value === 'string' ? value : stringifyJson(value);
}

export function kindOf({ risk, releaseAt, waits, runId }: Proposal): string {
  if (risk === 'gate') return 'Gate';
  if (releaseAt) return 'Held';
  return runId && !waits ? 'Draft' : 'Request';
}
