import {
  formatPath,
  isJsonObject,
  type Json,
  type JsonObject,
  type Limits,
  type PathSegments,
  type Problem,
  Refusal,
  storableText,
} from '@playbus/contracts';
import { derivedId } from '@playbus/event-store';
import { isBase64, isRFC3339 } from 'class-validator';
import { readBody } from '../edge/body';

const REQUIRED = ['specversion', 'id', 'source', 'type'];
const TEXTS = [...REQUIRED, 'subject', 'time', 'datacontenttype', 'dataschema'];
const MAX_LENGTH = 200;
const JSON_TYPE = /^[^/]+\/([^;]*\+)?json\s*(;|$)/i;
const TEXT_TYPE = /^text\/|^[^;]*[/+]xml\s*(;|$)/i;

/** Source and id are an event's identity together. No other pair gives the same text. */
function cloudEventId(source: string, id: string): string {
  const joined = `${source.replace(/[%#]/g, encodeURIComponent)}#${id}`;
  return joined.length <= MAX_LENGTH ? joined : derivedId('cloudevent', joined);
}

function attributeFault(name: string, value: Json): string | undefined {
  if (!/^[a-z0-9]+$/.test(name)) return 'must be named with lower-case letters and digits only';
  if (!TEXTS.includes(name))
    return typeof value === 'object' ? 'must be text, a number or a boolean' : undefined;
  if (typeof value !== 'string' || value === '') return 'must be text that is not empty';
  if (name === 'specversion' && value !== '1.0') return 'must be "1.0"';
  if (name === 'time' && !isRFC3339(value)) return 'must be a time such as 2027-01-31T09:00:00Z';
  if (name === 'subject' && value.length > MAX_LENGTH)
    return `must be at most ${MAX_LENGTH} characters`;
  return undefined;
}

/** An event's data is an object, so any other value goes under `value`. */
function asData(value: Json | undefined): JsonObject {
  return isJsonObject(value) ? value : value === undefined || value === null ? {} : { value };
}

function decodeText(bytes: Buffer, contentType: string): string | undefined {
  const charset = /;\s*charset="?([^\s";]+)/i.exec(contentType)?.[1];
  try {
    return storableText(new TextDecoder(charset, { fatal: true }).decode(bytes));
  } catch {
    return undefined;
  }
}

/** Bytes are read as their type says. Those that are neither JSON nor text stay in base64. */
function decodeData(bytes: Buffer, type: string | undefined, limits: Limits): JsonObject | Refusal {
  if (bytes.length === 0) return {};
  if (type === undefined || JSON_TYPE.test(type)) {
    const value = readBody(bytes, limits);
    if (!(value instanceof Refusal)) return asData(value);
    if (type !== undefined) return value;
  }
  const value = type && TEXT_TYPE.test(type) ? decodeText(bytes, type) : undefined;
  return value === undefined ? { base64: bytes.toString('base64') } : { value };
}

/**
 * Turns a CloudEvent in the JSON format into the fields of one of ours, and adds what is wrong with
 * it to `problems`. `attributes` is all but its data.
 */
export function fromCloudEvent(
  { data, data_base64: encoded, ...given }: JsonObject,
  limits: Limits,
  problems: Problem[],
  at: PathSegments,
): { fields: object; attributes: JsonObject } {
  const report = (name: string, fault: string): void => {
    const message = `A CloudEvent's "${name}" ${fault}.`;
    const path = formatPath([...at, name]);
    problems.push({ severity: 'error', code: 'invalid_cloudevent', message, path });
  };
  const set = Object.entries(given).filter(([, value]) => value !== null);
  const attributes = Object.fromEntries(set);
  for (const name of REQUIRED) if (attributes[name] === undefined) report(name, 'is required');
  for (const [name, value] of set) {
    const fault = attributeFault(name, value);
    if (fault && problems.length < 100) report(name, fault);
  }
  const text = (name: string): string | undefined => {
    const value = attributes[name];
    return typeof value === 'string' ? value : undefined;
  };
  let content: JsonObject | Refusal = asData(data);
  if (encoded !== undefined && encoded !== null) {
    if (data !== undefined && data !== null) report('data', 'cannot stand beside "data_base64"');
    else if (typeof encoded !== 'string' || !isBase64(encoded))
      report('data_base64', 'must be base64');
    else content = decodeData(Buffer.from(encoded, 'base64'), text('datacontenttype'), limits);
  }
  if (content instanceof Refusal) report('data', `cannot be read. ${content.message.slice(0, -1)}`);
  const id = cloudEventId(text('source') ?? '', text('id') ?? '');
  const fields = { id, type: text('type'), subjectId: text('subject'), data: content };
  return { fields, attributes };
}
