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
import { type Discretion, maskJson } from './discretion';
import { type RawResponse, tooLarge } from './exchange';

const JSON_TYPE = /^[^;]*[/+]json\s*(;|$)/i;
const EXCERPT_LENGTH = 300;
const utf8 = new TextDecoder();

/** What a step gets of an answer. Any status but 2xx is a failure. */
export function readResponse(
  raw: RawResponse,
  host: string,
  limits: Limits,
  discretion?: Discretion,
): HttpResponse {
  const { status } = raw;
  const headers = Object.fromEntries(
    Object.entries(raw.headers).map(([name, value = '']) => [
      name,
      Array.isArray(value) ? value.join(', ') : value,
    ]),
  );
  if (status < 200 || status > 299) {
    const excerpt = excerptOf(raw.body, headers, limits, discretion);
    throw new CallFailed(
      'http_error',
      `${host} answered ${status}${excerpt ? `: ${excerpt}` : '.'}`,
      mayPass(status) ? { afterMs: retryAfterMs(headers['retry-after']) } : undefined,
    );
  }
  try {
    const body = readBody(raw.body, headers, limits);
    if (!discretion) return { status, headers, body };
    const masked = maskJson(headers, discretion) as Record<string, string>;
    return { status, headers: masked, body: maskJson(body, discretion) };
  } catch (error) {
    const { name, code, message } = error as NodeJS.ErrnoException;
    if (code === 'ERR_BUFFER_TOO_LARGE') throw tooLarge(limits.responseBytes);
    // The parser quotes a few characters, which may be part of a secret.
    const reason = discretion && name === 'SyntaxError' ? 'it is not JSON.' : message;
    throw new CallFailed(
      'unreadable_response',
      `${host} answered ${status}, but its body cannot be read: ${reason}`,
    );
  }
}

/** Masks before it cuts: half a secret would not be found. */
function excerptOf(
  bytes: Buffer,
  headers: Record<string, string>,
  limits: Limits,
  discretion?: Discretion,
): string {
  try {
    const text = readText(bytes, headers, limits);
    return storableText((discretion?.mask(text) ?? text).slice(0, EXCERPT_LENGTH)).trim();
  } catch {
    return '';
  }
}

function readText(bytes: Buffer, headers: Record<string, string>, limits: Limits): string {
  const { 'content-type': type = '', 'content-encoding': encoding = 'identity' } = headers;
  const unpack = encoding === 'br' ? brotliDecompressSync : unzipSync;
  const plain =
    encoding === 'identity' ? bytes : unpack(bytes, { maxOutputLength: limits.responseBytes });
  const charset = /charset="?([\w-]+)/i.exec(type)?.[1];
  return (charset ? new TextDecoder(charset) : utf8).decode(plain);
}

function readBody(bytes: Buffer, headers: Record<string, string>, limits: Limits): Json {
  if (bytes.length === 0) return '';
  const text = readText(bytes, headers, limits);
  if (!JSON_TYPE.test(headers['content-type'] ?? '')) return storableText(text);
  const body = parseJson(text);
  if (nestsDeeperThan(body, limits.nesting)) {
    throw new RangeError(`it nests more than ${limits.nesting} levels deep (PLAYBUS_MAX_NESTING).`);
  }
  return body;
}

/** Whether a later attempt may get another answer. */
export function mayPass(status: number): boolean {
  return status === 408 || status === 429 || status >= 500;
}

/** The header holds seconds or a date. */
export function retryAfterMs(header = ''): number | undefined {
  const delay = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return delay > 0 ? delay : undefined;
}
