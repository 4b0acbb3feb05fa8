import { subscribe } from 'node:diagnostics_channel';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { Tally } from '@playbus/telemetry';

/** A probe's 503 is no sign of overload. */
export const PROBE = /^\/(healthz|readyz|metrics)\b/;

interface Finished {
  request: IncomingMessage;
  response: ServerResponse;
  server: unknown;
}

/** Listens to Node itself, which also sees the answers that are sent past Fastify's hooks. */
export function countAnswers(own: unknown): void {
  const answers = new Tally<number>(
    { name: 'playbus_http_responses_total', help: "The gateway's answers.", label: 'status' },
    [200, 202, 429, 500, 503],
  );
  subscribe('http.server.response.finish', (message) => {
    const { request, response, server } = message as Finished;
    if (server === own && !PROBE.test(request.url ?? '')) answers.add(response.statusCode);
  });
}
