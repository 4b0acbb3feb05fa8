import { didYouMean, invalid, type NewPolicyRule, type Refusal } from '@playbus/contracts';

/** The verbs that have a tier to set. A rule with a misspelt one would quietly do nothing. */
const RULED_VERBS = [
  'email.send',
  'slack.send',
  'sms.send',
  'http.request',
  'entity.create',
  'entity.update',
  'entity.delete',
  'entity_facet.attach',
  'entity_facet.update',
  'entity_facet.detach',
  'relation.create',
  'relation.delete',
  'notification.create',
  'channel_message.create',
  'playbook.run',
  'automation.trigger',
];

export function checkRule({ verb }: NewPolicyRule): Refusal | undefined {
  if (RULED_VERBS.includes(verb)) return undefined;
  const message = `No rule can be set for the verb "${verb}". Use one of: ${RULED_VERBS.join(', ')}.`;
  const hint = didYouMean(verb, RULED_VERBS);
  const code = 'unknown_verb';
  return invalid(code, [{ severity: 'error', code, path: 'verb', message, hint }]);
}
