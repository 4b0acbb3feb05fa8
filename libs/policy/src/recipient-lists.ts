import type { Intent, Verdict } from '@playbus/contracts';
import { normalizeDomain, normalizeRecipient, recipientsOf } from './recipients';

/** An entry is an address, a domain (without its subdomains), a phone prefix or a `#channel`. */
function admits(written: string, recipient: string): boolean {
  const entry = normalizeRecipient(written);
  if (entry === recipient) return true;
  const at = recipient.lastIndexOf('@');
  if (at > 0) return normalizeDomain(entry.replace(/^\*?@/, '')) === recipient.slice(at + 1);
  return /^\+\d+$/.test(entry) && /^\+\d+$/.test(recipient) && recipient.startsWith(entry);
}

/** The allow-list and the exclusions. One recipient that fails them stops the whole action. */
export function checkRecipients(
  action: Pick<Intent, 'verb' | 'args' | 'guardrails' | 'excluded'>,
): Extract<Verdict, { decision: 'deny' }> | undefined {
  const { verb, args, guardrails, excluded } = action;
  if (!guardrails && !excluded) return undefined;
  const lists = [guardrails, ...(guardrails?.callers ?? [])].map((one) => one?.allowedRecipients);
  const kinds = new Map(excluded?.map((one) => [normalizeRecipient(one.recipient), one.kind]));
  for (const recipient of recipientsOf(verb, args)) {
    const kind = kinds.get(recipient);
    if (kind !== undefined) {
      const reason = `${recipient} is listed in ${kind} (exclude_recipients_in).`;
      return { decision: 'deny', code: 'recipient_excluded', reason };
    }
    if (lists.some((allowed) => allowed && !allowed.some((entry) => admits(entry, recipient)))) {
      const reason = `${recipient} is not among the allowed_recipients.`;
      return { decision: 'deny', code: 'recipient_not_allowed', reason };
    }
  }
  return undefined;
}
