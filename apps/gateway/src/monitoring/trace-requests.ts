import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import type { Span, Tracer } from '@playbus/telemetry';
import { PROBE } from './count-answers';

type Server = ReturnType<ReturnType<NestFastifyApplication['getHttpAdapter']>['getInstance']>;

/** A span for each request, named by its route: a path holds ids, and a webhook's is a secret. */
export function traceRequests(server: Server, tracer: Tracer): void {
  const spans = new WeakMap<object, Span>();
  server.addHook('onRequest', (request, { raw: response }, next) => {
    const { method, headers, routeOptions } = request;
    const route = routeOptions.url;
    if (!route || PROBE.test(route)) return next();
    const span = tracer.start('gateway', `${method} ${route}`, {
      parent: headers.traceparent?.toString(),
      kind: 'server',
      attributes: { 'http.request.method': method, 'http.route': route },
    });
    spans.set(request, span);
    response.once('close', () => {
      const status = response.headersSent ? response.statusCode : undefined;
      const failure = status && status >= 500 ? String(status) : undefined;
      span.end({ 'http.response.status_code': status }, failure);
    });
    next();
  });
  // Only now, since reading the body loses the context.
  server.addHook('preHandler', (request, _reply, next) => {
    const span = spans.get(request);
    if (span) tracer.serving(span, next);
    else next();
  });
}
