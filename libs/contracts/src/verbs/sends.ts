import { defineRequest, defineVerb, type InWorkspace } from '../request';

export interface Email {
  /** Each may have a display name. */
  to: string[];
  cc?: string[];
  bcc?: string[];
  from?: string;
  replyTo?: string;
  subject: string;
  /** Plain text. */
  body: string;
  html?: string;
}

export const sendEmail = defineVerb<Email, { messageId: string }>(
  'notifications',
  'email.send',
  'send',
);

export interface SlackMessage {
  channel: string;
  text: string;
  blocks?: object[];
  threadTs?: string;
}

export const sendSlack = defineVerb<SlackMessage, { channel: string; ts: string }>(
  'notifications',
  'slack.send',
  'send',
);

export const sendSms = defineVerb<{ to: string; body: string }, { sid: string }>(
  'notifications',
  'sms.send',
  'send',
);

/** Those of `recipients` that an entity of one of the `kinds` has as its `email` or `phone`. */
export const findExcluded = defineRequest<
  InWorkspace & { kinds: string[]; recipients: string[] },
  { recipient: string; kind: string }[]
>('entities', 'recipient.find_excluded');
