import { isJsonObject, sendEmail, sendSlack, sendSms } from '@playbus/contracts';
import { LRUCache } from 'lru-cache';
// The parser that the mailer uses, so that what is checked is what is delivered to.
import parseAddresses from 'nodemailer/lib/addressparser';

// Only the first digit can be the lone `\d`, so a text that is no number is read once.
const PHONE = /^\+?[\s().\-/]*\d[\d\s().\-/]*$/;

const RECIPIENT_FIELDS = new Map([
  [sendEmail.name, ['to', 'cc', 'bcc']],
  [sendSms.name, ['to']],
  [sendSlack.name, ['channel']],
]);

/** A longer text is no single address, and is not remembered. */
const REMEMBERED_LENGTH = 254;
/** Each guardrail reads an action's addresses, and parsing them is a third of what a draft costs. */
const remembered = new LRUCache<string, string[]>({ max: 20_000, memoMethod: parseRecipients });

/** In the ASCII form that mail is routed by, so that two spellings of one domain are equal. */
export function normalizeDomain(domain: string): string {
  const url = `http://${domain}`;
  const isPlain = !/[\s/\\?#@:%]/.test(domain) && URL.canParse(url);
  return (isPlain ? new URL(url).hostname : domain.toLowerCase()).replace(/\.$/, '');
}

function normalizeAddress(address: string): string {
  const at = address.lastIndexOf('@');
  const local = address.slice(0, Math.max(at, 0)).replace(/^"(.*)"$/, '$1');
  return at < 0 ? address : `${local.toLowerCase()}@${normalizeDomain(address.slice(at + 1))}`;
}

/** Everyone whom a text names: one entry of an email's `to` can hold several addresses. */
function recipientsIn(written: string): readonly string[] {
  return written.length > REMEMBERED_LENGTH ? parseRecipients(written) : remembered.memo(written);
}

function parseRecipients(written: string): string[] {
  const text = written.trim();
  if (PHONE.test(text)) return [text.replace(/[^+\d]/g, '').replace(/^00/, '+')];
  const parsed = text.indexOf('@') > 0 ? parseAddresses(text, { flatten: true }) : [];
  const addresses = parsed.flatMap(({ address }) => (address ? normalizeAddress(address) : []));
  return addresses.length > 0 ? addresses : [text.toLowerCase()];
}

/**
 * The form in which recipients compare: an address without its display name or letter case, a
 * phone number without its punctuation, a channel in lower case.
 */
export function normalizeRecipient(written: string): string {
  return recipientsIn(written).join(', ');
}

/** The outside parties that an action reaches, normalised, each once. */
export function recipientsOf(verb: string, args: unknown): string[] {
  const fields = RECIPIENT_FIELDS.get(verb);
  if (!fields || !isJsonObject(args)) return [];
  const written = fields.flatMap((field) => args[field]).filter((one) => typeof one === 'string');
  const channels = verb === sendSlack.name;
  const recipients = written.flatMap((one) => (channels ? channelName(one) : recipientsIn(one)));
  return [...new Set(recipients)].filter(Boolean);
}

/** Slack takes a channel with or without its `#`. */
function channelName(written: string): string {
  const name = written.trim().toLowerCase();
  return /^[#@]/.test(name) ? name : `#${name}`;
}
