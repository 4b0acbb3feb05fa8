import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import { type Limits, Refusal, stringifyJson } from '@playbus/contracts';
import { Settings } from '@playbus/service';
import type { FastifyError, FastifyInstance, FastifyReply } from 'fastify';
import { isCloudMessage } from '../events/cloud-message';
import { ProposedAnswers } from '../proposals/proposed';
import { isAnswerFile } from '../runs/answer-file';
import { readBody } from './body';
import { ErrorAnswers, Refused } from './errors';
import { paceBodies } from './pace-bodies';
import { API_PREFIX } from './prefix';
import { RequestValidation } from './validation';

export function createHttpServer({ limits, trustedProxies }: Settings): FastifyAdapter {
  return new FastifyAdapter({
    bodyLimit: limits.uploadBytes,
    trustProxy: trustedProxies.length > 0 && trustedProxies,
    skipMiddie: true,
    return503OnClosing: false,
    // An id of 200 characters, each percent-encoded.
    routerOptions: { ignoreTrailingSlash: true, maxParamLength: 2400 },
    frameworkErrors: (error: FastifyError, _request: unknown, reply: FastifyReply): void =>
      new ErrorAnswers(limits).send(error, reply),
  });
}

/** JSON in and out with its big integers whole, validation, and the shape of errors. */
export function configureHttp(app: NestFastifyApplication, limits: Limits): void {
  const server = app.getHttpAdapter().getInstance();
  paceBodies(server as unknown as FastifyInstance, limits);
  server.removeAllContentTypeParsers();
  // Whatever the declared type: `curl -d` calls JSON a form, and no route takes anything else.
  server.addContentTypeParser('*', { parseAs: 'buffer' }, (request, bytes, done) => {
    // A CloudEvent's data may be of any type, and a `workspaceId` in it is not meant for us.
    if (isCloudMessage(request.headers) && request.routeOptions.url === `/${API_PREFIX}/events`)
      return done(null, bytes);
    if (isAnswerFile(request)) return done(null, bytes);
    const body = readBody(bytes as Buffer, limits);
    if (body instanceof Refusal) done(new Refused(body));
    else done(null, body);
  });
  server.setReplySerializer((payload) => stringifyJson(payload));
  app.setGlobalPrefix(API_PREFIX, { exclude: ['healthz', 'readyz'] });
  app.useGlobalPipes(new RequestValidation());
  app.useGlobalFilters(new ErrorAnswers(limits), new ProposedAnswers(app.get(Settings)));
}
