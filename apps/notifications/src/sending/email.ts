import { type Email, invalidField, Refusal, storableText } from '@playbus/contracts';
import { normalizeRecipient } from '@playbus/policy';
import type { Settings } from '@playbus/service';
import type { NodemailerError } from 'nodemailer';
import { type Letter, readLetter } from './letter';
import { notConfigured, SEND_TIMEOUT_MS, sendFailed } from './provider';

export interface Mailed {
  messageId: string;
  /** Everyone who has the message by now, normalised. */
  reached: string[];
  /** Set if the server refused the others. */
  shortfall?: Refusal;
}

/** Sends to all recipients but those whom an earlier attempt `reached`. */
export async function mail(
  { smtpUrl, mailFrom }: Settings['sending'],
  key: string,
  email: Email,
  { reached = [], headers }: { reached?: string[]; headers?: Record<string, string> },
): Promise<Mailed | Refusal> {
  const from = email.from ?? mailFrom;
  if (!smtpUrl || !from) {
    return notConfigured('Email', { PLAYBUS_SMTP_URL: smtpUrl, PLAYBUS_MAIL_FROM: from });
  }
  const letter = readLetter({ ...email, from });
  if (letter instanceof Refusal) return letter;
  if (letter.to.length + letter.cc.length + letter.bcc.length === 0) {
    return invalidField('to', 'missing_field', 'to needs at least one address.');
  }
  const sender = letter.from.address;
  const messageId = `<${key}@${normalizeRecipient(sender).split('@').at(-1)}>`;
  const { createTransport } = await import('nodemailer');
  try {
    const { accepted, rejectedErrors = [] } = await createTransport(smtpUrl).sendMail({
      ...letter,
      messageId,
      headers,
      envelope: { from: sender, to: stillToReach(letter, reached) },
      disableFileAccess: true,
      disableUrlAccess: true,
      signal: AbortSignal.timeout(SEND_TIMEOUT_MS),
    });
    const all = [...reached, ...accepted.map(normalizeRecipient)];
    return { messageId, reached: all, shortfall: shortfallOf(all, rejectedErrors) };
  } catch (error) {
    const failure = error as NodemailerError;
    return shortfallOf(reached, failure.rejectedErrors ?? []) ?? explain(failure);
  }
}

function stillToReach({ to, cc, bcc }: Letter, reached: string[]): string[] {
  const addresses = new Map(
    [...bcc, ...cc, ...to].map(({ address }) => [normalizeRecipient(address), address]),
  );
  for (const address of reached) addresses.delete(address);
  return [...addresses.values()];
}

function shortfallOf(reached: string[], refused: NodemailerError[]): Refusal | undefined {
  if (refused.length === 0) return undefined;
  const reasons = refused.map(({ recipient, response }) => `${recipient} (${response})`);
  const outcome =
    reached.length > 0 ? `It went only to ${reached.join(', ')}.` : 'Nothing was sent.';
  const message = storableText(`The mail server refused ${reasons.join(', ')}. ${outcome}`);
  const code = reached.length > 0 ? 'email_partly_sent' : 'recipient_refused';
  return sendFailed(
    code,
    message,
    refused.some(({ permanent }) => !permanent),
  );
}

const OUT_OF_REACH = ['ECONNECTION', 'ETIMEDOUT', 'ESOCKET', 'EDNS'];

function explain({ code = '', message, responseCode, permanent }: NodemailerError): Refusal {
  if (code === 'EABORT') {
    const late = `The mail server did not take the message within ${SEND_TIMEOUT_MS / 1000} s.`;
    return sendFailed('timeout', late, true);
  }
  return sendFailed(
    'smtp_error',
    storableText(`The mail server (PLAYBUS_SMTP_URL) did not take the message: ${message}`),
    responseCode ? !permanent : OUT_OF_REACH.includes(code),
  );
}
