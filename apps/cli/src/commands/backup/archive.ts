import { closeSync, openSync, readSync } from 'node:fs';
import { SERVICE_NAMES } from '@playbus/contracts';

/** A backup is an archive of these schemas, in pg_dump's custom format. */
export const SCHEMAS = ['log', 'vault', ...SERVICE_NAMES];

const MAGIC = 'PGDMP';

export function isArchive(file: string): boolean {
  const descriptor = openSync(file, 'r');
  try {
    const start = Buffer.alloc(MAGIC.length);
    readSync(descriptor, start);
    return start.toString() === MAGIC;
  } finally {
    closeSync(descriptor);
  }
}
