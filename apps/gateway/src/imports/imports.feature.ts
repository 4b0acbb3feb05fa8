import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import type { Feature } from '@playbus/service';
import type { FastifyInstance } from 'fastify';
import { API_PREFIX } from '../edge/prefix';
import { ExportsController } from './exports.controller';
import { Importer } from './importer';
import { ImportsController } from './imports.controller';

const UNREAD = 'application/x-playbus-unread';

/** Whatever type the file is declared as, its route reads it as it arrives, past the upload limit. */
function leaveFileUnread(app: NestFastifyApplication): void {
  const server = app.getHttpAdapter().getInstance() as unknown as FastifyInstance;
  server.addContentTypeParser(UNREAD, (_request, _body, done) => done(null, undefined));
  server.addHook('onRoute', (route) => {
    if (route.url !== `/${API_PREFIX}/import`) return;
    route.onRequest = (request, _reply, done): void => {
      request.headers = { 'content-type': UNREAD };
      done();
    };
  });
}

export const imports: Feature = {
  controllers: [ImportsController, ExportsController],
  providers: [Importer],
  serve: leaveFileUnread,
};
