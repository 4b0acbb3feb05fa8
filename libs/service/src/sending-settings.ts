/** How messages leave Playbus. A channel that lacks a setting fails when it is used. */
export interface SendingSettings {
  smtpUrl?: string;
  mailFrom?: string;
  slackUrl: string;
  slackToken?: string;
  twilioUrl: string;
  twilioAccountSid?: string;
  twilioAuthToken?: string;
  smsFrom?: string;
  /** Where Playbus's own notices go, beside the inbox. */
  noticeChannels: ('email' | 'slack')[];
  /** The address at which people reach Playbus, for links. */
  publicUrl?: string;
}

type Read = (name: string, valid: (value: string) => boolean, rule: string) => string | undefined;

export function readSendingSettings(read: Read): SendingSettings {
  const matching = (name: string, pattern: RegExp, rule: string): string | undefined =>
    read(name, (value) => pattern.test(value), rule);
  const token = (name: string): string | undefined =>
    matching(name, /^[!-~]+$/, 'a token without spaces');
  const baseUrl = (name: string): string | undefined =>
    read(
      name,
      (url) => /^https?:\/\/[^@?#]+$/i.test(url) && URL.canParse(url),
      'an http:// or https:// URL with no password or query',
    )?.replace(/\/+$/, '');
  const smtpUrl = read(
    'PLAYBUS_SMTP_URL',
    (url) => /^smtps?:\/\/[^/]/i.test(url) && URL.canParse(url),
    'an smtp:// or smtps:// URL, with any special character in its password percent-encoded',
  );
  const mailFrom = matching('PLAYBUS_MAIL_FROM', /^[^\r\n]+@[^\r\n]+$/, 'an email address');
  const slackToken = token('PLAYBUS_SLACK_TOKEN');
  const usable = { email: Boolean(smtpUrl && mailFrom), slack: Boolean(slackToken) };
  const listed = (value: string): string[] => value.toLowerCase().split(/[\s,]+/);
  const chosen = read(
    'PLAYBUS_NOTICE_CHANNELS',
    (value) =>
      value.toLowerCase() === 'none' ||
      listed(value).every((name) => (name === 'email' || name === 'slack') && usable[name]),
    'none, or a list of email (needs PLAYBUS_SMTP_URL and PLAYBUS_MAIL_FROM) and slack (needs PLAYBUS_SLACK_TOKEN)',
  );
  return {
    smtpUrl,
    mailFrom,
    slackUrl: baseUrl('PLAYBUS_SLACK_URL') ?? 'https://slack.com/api',
    slackToken,
    twilioUrl: baseUrl('PLAYBUS_TWILIO_URL') ?? 'https://api.twilio.com',
    twilioAccountSid: matching(
      'PLAYBUS_TWILIO_ACCOUNT_SID',
      /^AC\w+$/,
      'an account SID, which starts with AC',
    ),
    twilioAuthToken: token('PLAYBUS_TWILIO_AUTH_TOKEN'),
    smsFrom: matching(
      'PLAYBUS_SMS_FROM',
      /^[\w +&-]+$/,
      "a phone number, a sender's name or a messaging service's SID",
    ),
    noticeChannels: (['email', 'slack'] as const).filter(
      (name) => usable[name] && listed(chosen ?? 'email').includes(name),
    ),
    publicUrl: baseUrl('PLAYBUS_PUBLIC_URL'),
  };
}
