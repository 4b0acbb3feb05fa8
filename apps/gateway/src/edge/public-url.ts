import type { Settings } from '@playbus/service';
import type { FastifyRequest } from 'fastify';

/** Where people reach this installation, without a slash at the end. */
export function publicUrl({ sending }: Settings, { protocol, host }: FastifyRequest): string {
  return sending.publicUrl ?? `${protocol}://${host}`;
}
