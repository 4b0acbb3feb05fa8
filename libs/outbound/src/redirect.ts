import type { HttpRequest } from '@playbus/contracts';
import { CallFailed } from './call-failed';
import type { RawResponse } from './exchange';

/** All that follows a redirect to another origin: any other header may hold a credential. */
const HARMLESS_HEADERS = ['accept', 'content-type', 'idempotency-key', 'user-agent'];

/** The request that a redirect asks for, or nothing if the answer is no redirect. */
export function followRedirect(
  request: HttpRequest,
  { status, headers: { location } }: RawResponse,
): HttpRequest | undefined {
  if (![301, 302, 303, 307, 308].includes(status) || typeof location !== 'string') return undefined;
  if (!URL.canParse(location, request.url)) {
    throw new CallFailed('bad_redirect', `The server redirects to "${location}", which is no URL.`);
  }
  const target = new URL(location, request.url);
  const reads = request.method === 'GET' || request.method === 'HEAD';
  if (status === 301 && !reads) {
    // Browsers go on with a GET, which would pass for success with the body never delivered.
    // The location is quoted whole and as it came, since part of a secret could not be masked.
    throw new CallFailed('moved', `The URL has moved to ${location}. Call that one.`);
  }
  const becomesGet = !reads && status < 307;
  const sameOrigin = target.origin === new URL(request.url).origin;
  const headers = Object.entries(request.headers).filter(
    ([name]) =>
      (sameOrigin || HARMLESS_HEADERS.includes(name)) &&
      !(becomesGet && name.startsWith('content-')),
  );
  return {
    url: target.href,
    method: becomesGet ? 'GET' : request.method,
    headers: Object.fromEntries(headers),
    body: becomesGet ? undefined : request.body,
  };
}
