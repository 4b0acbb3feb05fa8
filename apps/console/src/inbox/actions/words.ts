import { type Json, type Proposal, textOf } from '@playbus/contracts';
import { inWords } from '../../ui/in-words';

const VERBS = new Map([
  ['email.send', 'Send an email'],
  ['sms.send', 'Send a text message'],
  ['slack.send', 'Post in Slack'],
  ['http.request', 'Call a URL'],
  ['run.continue', 'Pass a gate'],
  ['agent.start', 'Start an agent'],
  ['user.link', 'Make a sign-in link'],
  ['user.sign_out', 'Sign a user out'],
  ['notification.create', 'Notify someone'],
]);

export function labelOf(name: string): string {
  return name === 'profileSlug' ? 'Kind' : inWords(name);
}

export function verbInWords(verb: string): string {
  const words = verb.replace('entity.', 'record.').split('.').toReversed().join(' ');
  return VERBS.get(verb) ?? labelOf(words);
}

export function plainText(value: Json | undefined): string {
  return value === undefined ? '' : textOf(value);
}

export function kindOf({ risk, releaseAt, waits, runId }: Proposal): string {
  if (risk === 'gate') return 'Gate';
  if (releaseAt) return 'Held';
  return runId && !waits ? 'Draft' : 'Request';
}
