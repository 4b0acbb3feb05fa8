import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';
import { type Json, parseJson, stringifyJson } from '@playbus/contracts';

interface MockRequest {
  method: string;
  /** With its query. */
  path: string;
  headers: IncomingHttpHeaders;
  text: string;
  /** Set if the text is JSON. */
  body?: Json;
}

interface MockAnswer {
  status?: number;
  headers?: Record<string, string>;
  /** A string is sent as text, anything else as JSON. */
  body?: unknown;
}

/** May take its time. One that returns nothing answers through `response` itself, or never. */
type Script = (
  request: MockRequest,
  response: ServerResponse,
) => MockAnswer | undefined | Promise<MockAnswer | undefined>;

export interface MockServer {
  url: string;
  /** `127.0.0.1:port`, as PLAYBUS_ALLOW_HOSTS takes it. */
  host: string;
  requests: MockRequest[];
  /** Sets how it answers from now on. */
  answer(script: Script): void;
  stop(): Promise<void>;
}

function jsonIn(text: string): Json | undefined {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

function send(response: ServerResponse, { status = 200, headers, body = '' }: MockAnswer): void {
  const isText = typeof body === 'string';
  response.setHeader('content-type', isText ? 'text/plain' : 'application/json');
  response.writeHead(status, headers).end(isText ? body : stringifyJson(body));
}

/** An HTTP server on loopback that records its requests. It answers `{"ok":true}` by default. */
export async function startMockServer(
  script: Script = () => ({ body: { ok: true } }),
): Promise<MockServer> {
  const requests: MockRequest[] = [];
  const server = createServer(async (incoming, response) => {
    const text = await readText(incoming).catch(() => undefined);
    // The caller was killed in mid-request.
    if (text === undefined) return;
    const { method = '', url: path = '', headers } = incoming;
    const request = { method, path, headers, text, body: jsonIn(text) };
    requests.push(request);
    const answer = await script(request, response);
    if (answer) send(response, answer);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url: `http://${host}`,
    host,
    requests,
    answer: (next: Script): void => {
      script = next;
    },
    stop: async (): Promise<void> => {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
