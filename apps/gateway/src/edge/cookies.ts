import { fastifyCookie } from '@fastify/cookie';
import { Refusal } from '@playbus/contracts';
import type { Settings } from '@playbus/service';
import type { FastifyReply, FastifyRequest } from 'fastify';

/** The provider's redirect comes from another site, and must bring the `oidc` cookie along. */
const SAME_SITE = { sign_in: 'strict', oidc: 'lax' } as const;
type Purpose = keyof typeof SAME_SITE;

/** A browser shares cookies between the ports of a host, where two installations may run. */
function nameOf(purpose: Purpose, { port }: FastifyRequest): string {
  return port ? `playbus_${purpose}_${port}` : `playbus_${purpose}`;
}

export function readCookie(request: FastifyRequest, purpose: Purpose): string | undefined {
  return fastifyCookie.parse(request.headers.cookie ?? '')[nameOf(purpose, request)] || undefined;
}

/** With no `seconds`, it is deleted. */
export function writeCookie(
  reply: FastifyReply,
  { sending }: Settings,
  purpose: Purpose,
  value = '',
  seconds = 0,
): void {
  const cookie = fastifyCookie.serialize(nameOf(purpose, reply.request), value, {
    path: '/api/hub',
    maxAge: seconds,
    httpOnly: true,
    sameSite: SAME_SITE[purpose],
    secure: /^https:/i.test(sending.publicUrl ?? ''),
  });
  void reply.header('set-cookie', cookie).header('cache-control', 'no-store');
}

/** No page of another origin can send a header of its own choice, since the gateway allows no CORS. */
export function checkFromConsole({ headers }: FastifyRequest): Refusal | undefined {
  if (headers['x-playbus-console']) return undefined;
  const message = 'A write without an API key needs the header "X-Playbus-Console: 1".';
  return new Refusal('forbidden', 'not_from_console', message);
}
