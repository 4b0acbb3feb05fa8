import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import fastifyStatic from '@fastify/static';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyReply, FastifyRequest } from 'fastify';

/** The build puts it beside the bundle. */
const FOLDER = join(__dirname, 'console');
const NOT_A_PAGE = /^\/(api|assets|mcp|metrics|\.well-known)(\/|\?|$)/;

function contentPolicy(nonce: string): string {
  return [
    "default-src 'none'",
    "script-src 'self'",
    `style-src 'self' 'nonce-${nonce}'`,
    "img-src 'self' data:",
    "font-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join('; ');
}

async function sendPage({ url, headers }: FastifyRequest, reply: FastifyReply): Promise<unknown> {
  // A program that has mistyped a route must get its 404, and no page with a 200.
  const wantsPage = url === '/' || headers.accept?.includes('text/html');
  if (!wantsPage || NOT_A_PAGE.test(url)) return reply.callNotFound();
  const page = await readFile(join(FOLDER, 'index.html'), 'utf8').catch(() => undefined);
  if (!page) return reply.callNotFound();
  const nonce = randomBytes(16).toString('base64');
  return reply
    .headers({
      'content-type': 'text/html; charset=utf-8',
      'content-security-policy': contentPolicy(nonce),
      'cache-control': 'no-store',
      'cross-origin-opener-policy': 'same-origin',
      'referrer-policy': 'no-referrer',
      'x-content-type-options': 'nosniff',
    })
    .send(Buffer.from(page.replace('STYLE_NONCE', nonce)));
}

/** Serves the console's files, and its one page at every address that its router may know. */
export function serveConsole(app: NestFastifyApplication): void {
  const server = app.getHttpAdapter().getInstance();
  void server.register(fastifyStatic, {
    root: join(FOLDER, 'assets'),
    prefix: '/assets/',
    decorateReply: false,
    index: false,
    preCompressed: true,
    // A file's name holds the hash of its content.
    immutable: true,
    maxAge: '365d',
  });
  server.get('/*', sendPage);
}
