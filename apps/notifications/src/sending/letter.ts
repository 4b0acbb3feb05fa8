import { type Email, invalidField, Refusal } from '@playbus/contracts';
import parseAddresses from 'nodemailer/lib/addressparser';

interface Mailbox {
  name: string;
  address: string;
}

/** An email whose headers are safe to write. */
export interface Letter extends Record<(typeof LISTS)[number], Mailbox[]> {
  from: Mailbox;
  subject: string;
  text: string;
  html?: string;
}

const LISTS = ['to', 'cc', 'bcc', 'replyTo'] as const;
const LINE_BREAK = /[\r\n]/;
// Nothing that the mailer would repair, or it might deliver to an address that nobody checked.
const ADDRESS = /^[^\s\p{Cc}@<>(),;:"\\[\]]+@[^\s\p{Cc}@<>(),;:"\\[\]]+$/u;

function lineBreakIn(field: string): Refusal {
  return invalidField(field, 'line_break_in_header', `${field} cannot hold a line break.`);
}

function readMailboxes(field: string, entries: string[]): Mailbox[] | Refusal {
  const mailboxes: Mailbox[] = [];
  for (const entry of entries) {
    if (LINE_BREAK.test(entry)) return lineBreakIn(field);
    const parsed = parseAddresses(entry, { flatten: true });
    if (parsed.length === 0 || !parsed.every(({ address }) => ADDRESS.test(address))) {
      const message = `${field} has "${entry.slice(0, 200)}", which is not an email address.`;
      return invalidField(field, 'invalid_address', message);
    }
    for (const mailbox of parsed) mailboxes.push(mailbox);
  }
  return mailboxes;
}

export function readLetter(email: Email & { from: string }): Letter | Refusal {
  const { subject, body: text, html } = email;
  if (LINE_BREAK.test(subject)) return lineBreakIn('subject');
  const senders = readMailboxes('from', [email.from]);
  if (senders instanceof Refusal) return senders;
  const [from, another] = senders;
  if (!from || another) return invalidField('from', 'invalid_address', 'from must be one address.');
  const letter: Letter = { from, subject, text, html, to: [], cc: [], bcc: [], replyTo: [] };
  for (const field of LISTS) {
    const mailboxes = readMailboxes(field, [email[field] ?? []].flat());
    if (mailboxes instanceof Refusal) return mailboxes;
    letter[field] = mailboxes;
  }
  return letter;
}
