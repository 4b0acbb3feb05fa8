import { hash, timingSafeEqual } from 'node:crypto';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { scrape, SCRAPE_TYPE, watchProcess } from '@playbus/telemetry';

function isSame(given: string, expected: string): boolean {
  return timingSafeEqual(hash('sha256', given, 'buffer'), hash('sha256', expected, 'buffer'));
}

/** `/metrics`, for the bearer of one of `keys`, or of a key that `admits` knows. */
export function serveMetrics(
  app: NestFastifyApplication,
  keys: (string | undefined)[],
  admits?: (app: NestFastifyApplication, key: string) => Promise<boolean>,
): void {
  watchProcess();
  const server = app.getHttpAdapter().getInstance();
  server.get('/metrics', async ({ headers }, reply) => {
    const key = /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1];
    if (key && (keys.some((known) => known && isSame(key, known)) || (await admits?.(app, key))))
      return reply.type(SCRAPE_TYPE).send(Buffer.from(await scrape()));
    const accepted = `PLAYBUS_METRICS_TOKEN${admits ? ", or the operator's key," : ''}`;
    return reply
      .status(401)
      .header('www-authenticate', 'Bearer')
      .send({
        error: `Send the value of ${accepted} in the header "Authorization: Bearer <token>".`,
        code: key ? 'invalid_key' : 'missing_key',
      });
  });
}
