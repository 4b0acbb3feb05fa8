import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writePrivateFile } from '@playbus/local-servers';
import { syncFolder } from '../../launcher/secret-key';

/** By file name. `secret-key.next` is there only during a rotation. */
export type KeyFiles = Map<string, string>;

export function readKeyFiles(folder: string): KeyFiles {
  return new Map(
    ['secret-key', 'secret-key.next', 'admin-key']
      .filter((name) => existsSync(join(folder, name)))
      .map((name) => [name, readFileSync(join(folder, name), 'utf8').trim()]),
  );
}

/** Replaces no other key, which some earlier backup or running Playbus may depend on. */
export function writeKeyFiles(folder: string, keys: KeyFiles): void {
  const present = readKeyFiles(folder);
  for (const [name, key] of keys) {
    if ((present.get(name) ?? key) === key) continue;
    throw new Error(
      `${join(folder, name)} holds another key, which an earlier backup may need. Name a new folder for the keys.`,
    );
  }
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const [name, key] of keys) writePrivateFile(join(folder, name), `${key}\n`);
  syncFolder(folder);
}
