import { createHmac } from 'node:crypto';
import { eventId, type LoggedEvent, stringifyJson } from '@playbus/contracts';

const STANDARD_SECRET = /^whsec_((?:[A-Za-z0-9+/]{4})+(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?)$/;
const MAX_HEADER_CHARACTERS = 500;

/** Types and subjects are users' text, which a header can hold only in part. */
function headerValue(text: string): string {
  const start = text.slice(0, MAX_HEADER_CHARACTERS).toWellFormed();
  return start.replace(/[^!-$&-~]+/g, encodeURIComponent);
}

/** The same for each attempt, but for Standard Webhooks' timestamp and signature. */
export function signedRequest(
  deliveryId: string,
  event: LoggedEvent,
  secret: string,
  now: Date,
): { headers: Record<string, string>; body: string } {
  const { type, subjectId = null, actor, data, time } = event;
  const userId = actor.userId ?? null;
  const body = stringifyJson({
    id: eventId(event),
    type,
    subjectId,
    userId,
    data,
    timestamp: time,
  });
  const seconds = Math.floor(now.getTime() / 1000);
  const encoded = STANDARD_SECRET.exec(secret)?.[1];
  const standard = createHmac('sha256', encoded ? Buffer.from(encoded, 'base64') : secret);
  const headers = {
    'content-type': 'application/json',
    'webhook-id': deliveryId,
    'webhook-timestamp': String(seconds),
    'webhook-signature': `v1,${standard.update(`${deliveryId}.${seconds}.${body}`).digest('base64')}`,
    'x-synap-webhook-format': 'event.v1',
    'x-synap-delivery-id': deliveryId,
    'x-synap-event-type': headerValue(type),
    // Despite its name, Synap's receivers expect the subject here.
    'x-synap-event-id': headerValue(subjectId ?? eventId(event)),
    'x-synap-signature': createHmac('sha256', secret).update(body).digest('hex'),
  };
  return { headers, body };
}
