import { isUtf8 } from 'node:buffer';
import { MIMEType, TextDecoder } from 'node:util';
import { type Json, type JsonObject, type Limits, Refusal, storableText } from '@playbus/contracts';
import { readBody } from '../edge/body';
import type { Inbound } from './verify';

const FORM = 'application/x-www-form-urlencoded';
/** What `curl -d`, `fetch` and hand-written senders call their JSON. */
const OFTEN_JSON = [FORM, 'text/plain', ''];

type Decode = (bytes: Buffer) => string;

/** A delivery's body as data: JSON, a form's fields, text, or else `{base64}`. */
export function readPayload(
  { header, bytes }: Inbound,
  limits: Limits,
  wrapsJsonInForm = false,
): Json | Refusal {
  if (bytes.length === 0) return null;
  const compression = header('content-encoding')?.toLowerCase();
  if (compression && /gzip|deflate|br|zstd|compress/.test(compression)) {
    const message = 'The body is compressed. Send it without a Content-Encoding.';
    return new Refusal('invalid', 'unsupported_encoding', message);
  }
  const { type, charset } = mediaType(header('content-type'));
  const isJson = /[/+]json$/.test(type);
  if (!isJson && type !== FORM && !charset && !isUtf8(bytes)) {
    return { base64: bytes.toString('base64') };
  }
  const readJson = (text: string): Json | Refusal => readBody(Buffer.from(text), limits) ?? null;
  try {
    const decode = decoderFor(charset ?? 'utf-8', bytes);
    const text = decode(bytes);
    if (isJson) return readJson(text);
    if (OFTEN_JSON.includes(type) && /^\s*[[{]/.test(text)) {
      const json = readJson(text);
      // No form starts with a brace, so its sender meant JSON.
      if (!(json instanceof Refusal) || (type === FORM && /^\s*\{/.test(text))) return json;
    }
    if (type !== FORM) return storableText(text);
    const form = readForm(bytes, decode);
    return wrapsJsonInForm && typeof form.payload === 'string' ? readJson(form.payload) : form;
  } catch (error) {
    return undecodable(error, charset ?? 'utf-8');
  }
}

function mediaType(contentType = ''): { type: string; charset?: string } {
  try {
    const { essence, params } = new MIMEType(contentType);
    const charset = params.get('charset')?.toLowerCase();
    return { type: essence, charset: charset && charset !== 'binary' ? charset : undefined };
  } catch {
    return { type: '' };
  }
}

function decoderFor(charset: string, body: Buffer): Decode {
  const isBigEndian = charset === 'utf-16' && body[0] === 0xfe && body[1] === 0xff;
  const decoder = new TextDecoder(isBigEndian ? 'utf-16be' : charset, { fatal: true });
  // Unless it streams, Node.js 20 reads windows-1252 as Latin-1, and loses the euro sign.
  return (bytes) => decoder.decode(bytes, { stream: true }) + decoder.decode();
}

/** `URLSearchParams` reads every escape as UTF-8, whatever the form's charset. */
function readForm(bytes: Buffer, decode: Decode): JsonObject {
  const toByte = (escape: string): string =>
    escape === '+' ? ' ' : String.fromCharCode(parseInt(escape.slice(1), 16));
  const read = (part: string): string =>
    /^[\w.-]*$/.test(part)
      ? part
      : storableText(decode(Buffer.from(part.replace(/\+|%[\da-f]{2}/gi, toByte), 'latin1')));
  const fields = new Map<string, string[]>();
  for (const pair of bytes
    .toString('latin1')
    .replace(/\r?\n$/, '')
    .split('&')) {
    if (!pair) continue;
    const [key = '', ...rest] = pair.split('=');
    const name = read(key);
    const values = fields.get(name) ?? [];
    values.push(read(rest.join('=')));
    fields.set(name, values);
  }
  return Object.fromEntries(
    [...fields].map(([name, values]) => [name, values.length > 1 ? values : (values[0] ?? '')]),
  );
}

function undecodable(error: unknown, charset: string): Refusal {
  const { code } = error as NodeJS.ErrnoException;
  if (code === 'ERR_ENCODING_NOT_SUPPORTED') {
    return new Refusal('invalid', 'unknown_charset', `The charset "${charset}" is not known.`);
  }
  if (code !== 'ERR_ENCODING_INVALID_ENCODED_DATA') throw error;
  const message = `The body is not valid ${charset}. Declare its charset in Content-Type.`;
  return new Refusal('invalid', 'invalid_encoding', message);
}
