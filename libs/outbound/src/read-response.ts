import { brotliDecompressSync, unzipSync } from 'node:zlib';
import {
  type HttpResponse,
  type Json,
  type Limits,
  nestsDeeperThan,
  parseJson,
  storableText,
} from '@playbus/contracts';
import { CallFailed } from './call-failed';
import { type RawResponse, tooLarge } from './exchange';

const JSON_TYPE = /^[^;]*[/+]json\s*(;|$)/i;
const utf8 = new TextDecoder();

/** What a step gets of an answer. Any status but 2xx is a failure. */
export function readResponse(raw: RawResponse, host: string, limits: Limits): HttpResponse {
  const { status } = raw;
  const headers = Object.fromEntries(
    Object.entries(raw.headers).map(([name, value = '']) => [
      name,
      Array.isArray(value) ? value.join(', ') : value,
    ]),
  );
  if (status < 200 || status > 299) {
    const excerpt = storableText(raw.body.toString('utf8', 0, 300)).trim();
    const transient = status === 408 || status === 429 || status >= 500;
    throw new CallFailed(
      'http_error',
      `${host} answered ${status}${excerpt ? `: ${excerpt}` : '.'}`,
      transient ? { afterMs: retryAfterMs(headers['retry-after']) } : undefined,
    );
  }
  try {
    return { status, headers, body: readBody(raw.body, headers, limits) };
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'ERR_BUFFER_TOO_LARGE') throw tooLarge(limits.responseBytes);
    throw new CallFailed(
      'unreadable_response',
      `${host} answered ${status}, but its body cannot be read: ${message}`,
    );
  }
}

function readBody(bytes: Buffer, headers: Record<string, string>, limits: Limits): Json {
  if (bytes.length === 0) return '';
  const { 'content-type': type = '', 'content-encoding': encoding = 'identity' } = headers;
  const unpack = encoding === 'br' ? brotliDecompressSync : unzipSync;
  const plain =
    encoding === 'identity' ? bytes : unpack(bytes, { maxOutputLength: limits.responseBytes });
  const charset = /charset="?([\w-]+)/i.exec(type)?.[1];
  const text = (charset ? new TextDecoder(charset) : utf8).decode(plain);
  if (!JSON_TYPE.test(type)) return storableText(text);
  const body = parseJson(text);
  if (nestsDeeperThan(body, limits.nesting)) {
    throw new RangeError(`it nests more than ${limits.nesting} levels deep (PLAYBUS_MAX_NESTING).`);
  }
  return body;
}

/** The header holds seconds or a date. */
export function retryAfterMs(header = ''): number | undefined {
  const delay = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return delay > 0 ? delay : undefined;
}
