import { invalidField, Refusal } from '@playbus/contracts';
import { mayPass } from '@playbus/outbound';
import { normalizeRecipient } from '@playbus/policy';
import type { Settings } from '@playbus/service';
import { describeAnswer, succeeded } from '../attempts/post';
import { callProvider, notConfigured, sendFailed } from './provider';

const MAX_BODY = 1600;
const MESSAGING_SERVICE = /^MG[0-9a-f]{32}$/i;
/** Twilio would guess the country of any other number, which no exclusion could then match. */
const INTERNATIONAL = /^\+[1-9]\d{3,14}$/;

export async function textWithTwilio(
  { twilioUrl, twilioAccountSid, twilioAuthToken, smsFrom }: Settings['sending'],
  { to, body }: { to: string; body: string },
): Promise<{ sid: string } | Refusal> {
  if (!twilioAccountSid || !twilioAuthToken || !smsFrom) {
    return notConfigured('SMS', {
      PLAYBUS_TWILIO_ACCOUNT_SID: twilioAccountSid,
      PLAYBUS_TWILIO_AUTH_TOKEN: twilioAuthToken,
      PLAYBUS_SMS_FROM: smsFrom,
    });
  }
  const number = normalizeRecipient(to);
  if (!INTERNATIONAL.test(number)) {
    const message = `to is "${to.slice(0, 50)}"; it must be a phone number with + and its country code.`;
    return invalidField('to', 'invalid_phone_number', message);
  }
  const { length } = [...body];
  if (length > MAX_BODY) {
    const message = `body has ${length} characters; an SMS takes ${MAX_BODY}.`;
    return invalidField('body', 'message_too_long', message);
  }
  const sender = MESSAGING_SERVICE.test(smsFrom) ? 'MessagingServiceSid' : 'From';
  const answer = await callProvider(
    `${twilioUrl}/2010-04-01/Accounts/${twilioAccountSid}/Messages.json`,
    {
      authorization: `Basic ${btoa(`${twilioAccountSid}:${twilioAuthToken}`)}`,
      'content-type': 'application/x-www-form-urlencoded',
    },
    new URLSearchParams({ To: number, [sender]: smsFrom, Body: body }).toString(),
  );
  if (answer instanceof Refusal) return answer;
  const {
    sid,
    status,
    code = answer.json.error_code,
    message = answer.json.error_message,
  } = answer.json;
  const taken = succeeded(answer) && status !== 'failed' && status !== 'undelivered';
  if (taken && typeof sid === 'string') return { sid };
  const reason =
    typeof message === 'string'
      ? `refused the message (error ${String(code)}): ${message}`
      : describeAnswer(answer);
  return sendFailed('sms_error', `Twilio ${reason}`, mayPass(answer.status), answer.retryAfterMs);
}
