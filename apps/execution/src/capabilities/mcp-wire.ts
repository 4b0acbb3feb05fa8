import { type JsonObject, parseJson, storableText, stringifyJson } from '@playbus/contracts';
import { CallFailed, mayPass, retryAfterMs } from '@playbus/outbound';
import { type Dispatcher, fetch as fetchThrough } from 'undici';
import type { Credentials } from './mcp-credentials';

export interface WireTerms extends Credentials {
  /** Both are guarded. Streams have their own, or they could hold every connection that their requests need. */
  agents: { requests: Dispatcher; streams: Dispatcher };
  maxBytes: number;
  /** Whether the server's answers come on a stream that a GET opens. */
  listens: boolean;
  /** The input of the one tool call, which the SDK could not write if it held a big integer. */
  call?: { key: string; input: JsonObject };
  signal: AbortSignal;
  /** The SDK wraps or swallows what `fetch` throws, so each failure is also told here. */
  failed(failure: CallFailed): void;
}

export class Unauthorized extends CallFailed {}

const EXCERPT_LENGTH = 300;

/** The `fetch` of one MCP session. The SDK follows redirects itself, within the origin. */
export function mcpFetch(
  terms: WireTerms,
): (url: string | URL, init?: RequestInit) => Promise<Response> {
  return async (target, init = {}) => {
    const url = new URL(target);
    try {
      return await send(url, init, terms);
    } catch (error) {
      const { cause = error } = error as Error;
      const { message, code } = cause as NodeJS.ErrnoException;
      const failure =
        cause instanceof CallFailed
          ? cause
          : new CallFailed(
              'network_error',
              `The call to ${url.host} failed: ${message || code}.`,
              {},
            );
      terms.failed(failure);
      throw failure;
    }
  };
}

async function send(url: URL, init: RequestInit, terms: WireTerms): Promise<Response> {
  const { agents, token, discretion, listens, call, signal } = terms;
  const { method = 'GET' } = init;
  const headers = new Headers(init.headers);
  // A session of one call has no use for the server's own notices.
  if (method === 'GET' && !listens && !headers.has('last-event-id'))
    return new Response(null, { status: 405 });
  discretion.admit(url);
  headers.set('user-agent', 'Playbus');
  if (token !== undefined && !/^[\x20-\x7e]*$/.test(token))
    throw new CallFailed('invalid_request', 'The token holds a character that no header can.');
  if (token !== undefined) headers.set('authorization', `Bearer ${token}`);
  let body = init.body as string | undefined;
  const message = call && body ? (parseJson(body) as JsonObject) : {};
  if (call && message.method === 'tools/call') {
    const params = { ...(message.params as JsonObject), arguments: call.input };
    body = stringifyJson({ ...message, params });
    headers.set('idempotency-key', call.key);
  }
  const answer = await fetchThrough(url, {
    method,
    headers: [...headers],
    body,
    signal,
    redirect: 'manual',
    dispatcher: method === 'GET' ? agents.streams : agents.requests,
  });
  const { status } = answer;
  const stream = (answer.body as ReadableStream<Uint8Array> | null)?.pipeThrough(bounded(terms));
  const response = new Response(stream, { status, headers: [...answer.headers] });
  if (status < 400) return response;
  const excerpt = storableText(discretion.mask(await response.text()).slice(0, EXCERPT_LENGTH));
  const transient = mayPass(status);
  throw new (status === 401 ? Unauthorized : CallFailed)(
    'http_error',
    `${url.host} answered ${status}${excerpt.trim() ? `: ${excerpt.trim()}` : '.'}`,
    transient ? { afterMs: retryAfterMs(response.headers.get('retry-after') ?? '') } : undefined,
  );
}

function bounded({ maxBytes, failed }: WireTerms): TransformStream<Uint8Array, Uint8Array> {
  let bytes = 0;
  return new TransformStream({
    transform(chunk, controller): void {
      bytes += chunk.length;
      if (bytes <= maxBytes) return controller.enqueue(chunk);
      const message = `The answer is over the limit of ${maxBytes} bytes (PLAYBUS_MAX_RESPONSE_BYTES).`;
      const failure = new CallFailed('response_too_large', message);
      failed(failure);
      controller.error(failure);
    },
  });
}
