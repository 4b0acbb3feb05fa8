import type { INestApplication } from '@nestjs/common';
import { DocumentBuilder, type OpenAPIObject, SwaggerModule } from '@nestjs/swagger';
import { API_PREFIX } from './prefix';

const DESCRIPTION = `A list answers \`{<plural>: […], total, nextCursor}\`.
An error answers \`{error, code, problems?}\`.
A write may carry an \`Idempotency-Key\` header, and any request an \`X-Workspace-Id\`.`;

/** Serves the description of the API, and a page to browse it. Neither needs a key. */
export function serveOpenApi(app: INestApplication): void {
  const about = new DocumentBuilder()
    .setTitle('Playbus')
    .setDescription(DESCRIPTION)
    .setVersion('1')
    .addBearerAuth({ type: 'http', bearerFormat: 'API key' })
    .build();
  const describe = (): OpenAPIObject => SwaggerModule.createDocument(app, about);
  SwaggerModule.setup(`${API_PREFIX}/docs`, app, describe, {
    jsonDocumentUrl: `${API_PREFIX}/openapi.json`,
    raw: ['json'],
    customSiteTitle: 'Playbus API',
    swaggerOptions: { validatorUrl: null },
  });
}
