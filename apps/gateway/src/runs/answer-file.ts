import type { FastifyRequest } from 'fastify';

/** An answer of one of these types is a file. Any other is JSON, whatever it is declared as. */
export const FILE_TYPES = [
  'application/octet-stream',
  'application/pdf',
  'application/vnd.openxmlformats-officedocument.wordprocessingml.document',
];

export function isAnswerFile({ routeOptions, headers }: FastifyRequest): boolean {
  const [type = ''] = headers['content-type']?.toLowerCase().split(/\s*;/) ?? [];
  return FILE_TYPES.includes(type) && Boolean(routeOptions.url?.endsWith('/runs/:id/answer'));
}
