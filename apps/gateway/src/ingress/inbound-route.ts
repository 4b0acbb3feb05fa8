import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import type { Limits } from '@playbus/contracts';
import type { FastifyError, FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { ErrorAnswers, Refused, unlessRefused } from '../edge/errors';
import { Ingress } from './ingress';

export const INBOUND_PATH = '/api/webhooks/inbound';

type InboundRequest = FastifyRequest<{ Params: { id: string }; Body?: Buffer }>;

/** A Fastify scope of its own, since a signature is of the raw bytes and the hub's routes parse theirs. */
export function serveInboundWebhooks(app: NestFastifyApplication, limits: Limits): void {
  const ingress = app.get(Ingress);
  const errors = new ErrorAnswers(limits);

  async function receive(request: InboundRequest, reply: FastifyReply): Promise<FastifyReply> {
    const { raw, params, body: bytes = Buffer.alloc(0) } = request;
    const header = (name: string): string | undefined => raw.headers[name]?.toString() || undefined;
    const answer = unlessRefused(await ingress.receive(params.id, { header, bytes }, request.ip));
    return reply.send(answer ?? undefined);
  }

  async function fail(
    error: FastifyError,
    request: FastifyRequest,
    reply: FastifyReply,
  ): Promise<void> {
    if (error.statusCode !== 413) return errors.send(error, reply);
    const cause = await ingress
      .refuseOversized((request as InboundRequest).params.id, request.ip)
      .then(
        (refusal) => new Refused(refusal),
        (outage: unknown) => outage,
      );
    errors.send(cause, reply);
  }

  const server = app.getHttpAdapter().getInstance() as unknown as FastifyInstance;
  void server.register(async (scope) => {
    scope.removeAllContentTypeParsers();
    scope.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, bytes, done) =>
      done(null, bytes),
    );
    // Fastify refuses a malformed Content-Type. This overlay leaves the one in `raw` as it came.
    scope.addHook('onRequest', (request, _reply, done) => {
      request.headers = { 'content-type': 'application/octet-stream' };
      done();
    });
    scope.setErrorHandler(fail);
    scope.post(`${INBOUND_PATH}/:id`, { bodyLimit: limits.eventBytes }, receive);
  });
}
