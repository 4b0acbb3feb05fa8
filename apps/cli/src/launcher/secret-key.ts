import { closeSync, existsSync, fsyncSync, openSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { keptSecret } from '@playbus/local-servers';

interface KeptSecretKey {
  settings: Record<string, string>;
  /** Call it once the services have started, and so have moved to the new key. */
  confirm(): void;
}

/** A key's file must survive a power cut before the database comes to depend on it. */
export function syncFolder(folder: string): void {
  const descriptor = openSync(folder, 'r');
  fsyncSync(descriptor);
  closeSync(descriptor);
}

/**
 * The secret key of a data folder. During a rotation both keys are on disk, so wherever it is
 * interrupted, the next start finishes it.
 */
export function keptSecretKey(folder: string, rotate = false): KeptSecretKey {
  const file = join(folder, 'secret-key');
  const nextFile = `${file}.next`;
  const key = keptSecret(file);
  const next = rotate || existsSync(nextFile) ? keptSecret(nextFile) : undefined;
  syncFolder(folder);
  if (!next) return { settings: { PLAYBUS_SECRET_KEY: key }, confirm: () => undefined };
  return {
    settings: { PLAYBUS_SECRET_KEY: next, PLAYBUS_PREVIOUS_SECRET_KEY: key },
    confirm: () => renameSync(nextFile, file),
  };
}
