import { sendSms as send } from '@playbus/contracts';
import { done, perform } from '../decision';
import { defineStep } from '../define-step';
import { optional } from '../fields/field';
import { lacking, needs, templateFields } from '../fields/message';
import { identifier, text } from '../fields/values';

export const sendSms = defineStep({
  type: 'send_sms',
  summary: 'Send a text message.',
  fields: {
    to: identifier('A phone number with its country code, such as `"+15550100"`.'),
    body: optional(text("Default: the template's.")),
    ...templateFields({ body: 'body', escaping: 'text' }),
  },
  aliases: { recipient: 'to', message: 'body', template_id: 'template' },
  output: { status: '`sent`.', sid: "The provider's id for it." },
  check(source, report) {
    needs('body')(source, report);
    if (typeof source.to !== 'number' && typeof source.to !== 'bigint') return;
    const hint = 'Put it in quotes: as a number, it loses its "+" and its leading zeros.';
    report('invalid_field', ['to'], 'A phone number must be text.', hint);
  },
  performs: send,
  plan({ to, template, body = template?.message?.body }) {
    return body === undefined ? lacking('body', template) : perform(send, { to, body });
  },
  finish: ({ sid }: { sid: string }) => done({ status: 'sent', sid }),
  mock: () => ({ sid: 'mock' }),
});
