import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import type { Settings } from '@playbus/service';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { readBody } from '../edge/body';
import { ErrorAnswers, unlessRefused } from '../edge/errors';
import { type CallerApi, OwnApi } from './own-api';
import { RouteTools } from './route-tools';

/** A tool's arguments lie under `params.arguments`. */
const ENVELOPE_LEVELS = 2;

const PROTOCOL_HEADERS = ['accept', 'content-type', 'mcp-protocol-version'];

export function serveMcp(app: NestFastifyApplication, { limits }: Settings): void {
  const ownApi = app.get(OwnApi);
  const errors = new ErrorAnswers(limits);
  const tools = new RouteTools();

  /** By key alone. With no cookie to ride on, a web page gains nothing by calling this. */
  function apiOf({ headers }: FastifyRequest): CallerApi {
    const { authorization, host, 'x-workspace-id': workspace } = headers;
    return ownApi.as({ authorization, host, 'x-workspace-id': workspace });
  }

  async function answer(request: FastifyRequest, reply: FastifyReply): Promise<FastifyReply> {
    const bytes = (request.body as Buffer | undefined) ?? Buffer.alloc(0);
    const body = readBody(bytes, { ...limits, nesting: limits.nesting + ENVELOPE_LEVELS });
    const headers = Object.entries(request.headers).flatMap(([name, value]): [string, string][] =>
      PROTOCOL_HEADERS.includes(name) ? [[name, String(value)]] : [],
    );
    const { answerMcp } = await import('./mcp-protocol');
    const response = await answerMcp(
      new Request('http://playbus/mcp', { method: 'POST', headers }),
      unlessRefused(body) ?? null,
      tools.for(apiOf(request)),
    );
    return reply
      .status(response.status)
      .headers(Object.fromEntries(response.headers))
      .send(Buffer.from(await response.arrayBuffer()));
  }

  const server = app.getHttpAdapter().getInstance() as unknown as FastifyInstance;
  void server.register(async (scope) => {
    scope.removeAllContentTypeParsers();
    scope.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, bytes, done) =>
      done(null, bytes),
    );
    scope.setErrorHandler((error, _request, reply) => errors.send(error, reply));
    scope.addHook('onRequest', async (request) => void (await apiOf(request).get('/me')));
    scope.post('/mcp', answer);
    // How the protocol says that there is no stream to listen to, and no session to end.
    scope.route({
      method: ['GET', 'DELETE'],
      url: '/mcp',
      handler: (_request, reply) =>
        reply
          .status(405)
          .header('allow', 'POST')
          .send({ error: 'This MCP server takes only POST.', code: 'method_not_allowed' }),
    });
  });
}
