import { invalidField, type Json, type Limits, Refusal, storableText } from '@playbus/contracts';
import { readBody } from '../edge/body';
import type { OutsideEvent } from './event.dto';
import { readEvents } from './read-events';

/** Of an HTTP request or a NATS message, by their names in lower case. */
type MessageHeaders = Record<string, string | string[] | undefined>;

const ENVELOPE = /^application\/cloudevents(-batch)?(?:\+([^\s;]*))?\s*(?:;|$)/i;
const PREFIX = 'ce-';

/** Whether the headers announce CloudEvents, in any mode. */
export function isCloudMessage(headers: MessageHeaders): boolean {
  return (
    headers['ce-specversion'] !== undefined ||
    headers['ce-id'] !== undefined ||
    ENVELOPE.test(String(headers['content-type']))
  );
}

/** Throws on escapes that are not UTF-8. A lone `%` stays, since many senders escape nothing. */
function decodeHeader(value: string): string {
  const quoted = /^"((?:[^"\\]|\\.)*)"$/.exec(value)?.[1];
  const text = quoted?.replace(/\\(.)/g, '$1') ?? value;
  return storableText(text.replace(/(?:%[\da-f]{2})+/gi, decodeURIComponent));
}

/** A message in binary mode, as the same event in the JSON format. */
function fromBinary(headers: MessageHeaders, bytes: Buffer): Json | Refusal {
  const members: [string, Json][] = [['datacontenttype', headers['content-type'] ?? null]];
  for (const [name, value] of Object.entries(headers)) {
    if (!name.startsWith(PREFIX)) continue;
    try {
      members.push([name.slice(PREFIX.length), decodeHeader(String(value))]);
    } catch {
      const message = `The header ${name} has percent-escapes that are not UTF-8.`;
      return invalidField(name, 'invalid_cloudevent', message);
    }
  }
  return Object.fromEntries([...members, ['data_base64', bytes.toString('base64')]]);
}

function fromEnvelope(
  [, batch, format]: RegExpExecArray,
  bytes: Buffer,
  limits: Limits,
): Json | Refusal | undefined {
  if (format?.toLowerCase() !== 'json') {
    const message = 'Of the formats of CloudEvents, Playbus reads only JSON ("+json").';
    return new Refusal('invalid', 'unsupported_event_format', message);
  }
  const body = readBody(bytes, limits);
  if (body instanceof Refusal || Array.isArray(body) === Boolean(batch)) return body;
  const message =
    'A list of CloudEvents is sent as application/cloudevents-batch+json, and one alone as application/cloudevents+json.';
  return new Refusal('invalid', 'invalid_cloudevent', message);
}

/** Reads a message of which `isCloudMessage` holds: binary, structured or a batch. */
export function readCloudMessage(
  headers: MessageHeaders,
  bytes: Buffer,
  limits: Limits,
): OutsideEvent[] | Refusal {
  const envelope = ENVELOPE.exec(String(headers['content-type']));
  const body = envelope ? fromEnvelope(envelope, bytes, limits) : fromBinary(headers, bytes);
  return body instanceof Refusal ? body : readEvents(body, bytes.length, limits, true);
}
