import { sendEmail as send } from '@playbus/contracts';
import { done, fail, perform } from '../decision';
import { defineStep } from '../define-step';
import { addresses } from '../fields/addresses';
import { optional } from '../fields/field';
import { lacking, needs, templateFields } from '../fields/message';
import { text } from '../fields/values';

export const sendEmail = defineStep({
  type: 'send_email',
  summary: 'Send one email, as plain text.',
  fields: {
    to: addresses('Each may have a name, as in `Ada <ada@example.com>`.'),
    cc: optional(addresses('Who gets a copy.')),
    bcc: optional(addresses('Who gets a hidden copy.')),
    from: optional(addresses('Default: `PLAYBUS_MAIL_FROM`.')),
    reply_to: optional(addresses('Where answers go.')),
    subject: optional(text("One line. Default: the template's.", 'header')),
    body: optional(text("Default: the template's.")),
    ...templateFields({ subject: 'subject', body: 'body', escaping: 'text' }),
  },
  aliases: { recipient: 'to', template_id: 'template' },
  output: { status: '`sent`.', messageId: 'Its Message-ID.' },
  check: needs('subject', 'body'),
  performs: send,
  plan({ to, cc, bcc, from, reply_to, template, ...written }) {
    const subject = (written.subject ?? template?.message?.subject)?.trim();
    const body = written.body ?? template?.message?.body;
    if (subject === undefined || body === undefined) return lacking('subject', template);
    if (/[\r\n]/.test(subject)) return fail('unsafe_value', 'The subject holds a line break.');
    if (to.length === 0) return fail('missing_value', '"to" holds no address.');
    if (from && from.length > 1) return fail('wrong_type', '"from" must be one address.');
    return perform(send, {
      to,
      cc: cc?.length ? cc : undefined,
      bcc: bcc?.length ? bcc : undefined,
      from: from?.[0],
      replyTo: reply_to?.join(', ') || undefined,
      subject,
      body,
    });
  },
  finish: ({ messageId }: { messageId: string }) => done({ status: 'sent', messageId }),
  mock: () => ({ messageId: 'mock' }),
});
