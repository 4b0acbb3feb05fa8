import type { IncomingHttpHeaders } from 'node:http';
import type { HttpRequest } from '@playbus/contracts';
import type { Dispatcher } from 'undici';
import { CallFailed } from './call-failed';

export interface RawResponse {
  status: number;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

export interface Bounds {
  timeoutMs: number;
  maxBytes: number;
}

export function tooLarge(maxBytes: number): CallFailed {
  return new CallFailed(
    'response_too_large',
    `The answer is over the limit of ${maxBytes} bytes (PLAYBUS_MAX_RESPONSE_BYTES).`,
  );
}

/** One request and its whole answer. The time spent connecting has a limit of its own. */
export function exchange(
  agent: Dispatcher,
  url: URL,
  { method, headers, body }: Omit<HttpRequest, 'url'>,
  { timeoutMs, maxBytes }: Bounds,
): Promise<RawResponse> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let head = { status: 0, headers: {} as IncomingHttpHeaders };
    let bytes = 0;
    let deadline: NodeJS.Timeout | undefined;
    agent.dispatch(
      { origin: url.origin, path: url.pathname + url.search, method, headers, body },
      {
        onRequestStart(controller) {
          clearTimeout(deadline);
          deadline = setTimeout(() => {
            const message = `${url.host} did not finish its answer within ${timeoutMs / 1000} s.`;
            controller.abort(new CallFailed('timeout', message, {}));
          }, timeoutMs);
        },
        onResponseStart(_controller, status, received) {
          head = { status, headers: received };
        },
        onResponseData(controller, chunk) {
          bytes += chunk.length;
          if (bytes > maxBytes) controller.abort(tooLarge(maxBytes));
          else chunks.push(chunk);
        },
        onResponseEnd() {
          clearTimeout(deadline);
          resolve({ status: head.status, headers: head.headers, body: Buffer.concat(chunks) });
        },
        onResponseError(_controller, error) {
          clearTimeout(deadline);
          reject(error);
        },
      },
    );
  });
}
