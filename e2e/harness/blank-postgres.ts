import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { startLocalDatabase } from '@playbus/local-servers';
import { runOrThrow } from './command';
import { oncePerRun } from './once-per-run';

/** Gives a data folder what initdb would, as a copy. No migration has run on it. */
export async function copyBlankPostgres(dataFolder: string): Promise<void> {
  const original = await oncePerRun('blank-postgres', async (folder) => {
    await (await startLocalDatabase(folder, () => undefined)).stop?.();
  });
  mkdirSync(dataFolder, { recursive: true, mode: 0o700 });
  const parts = ['postgres', 'postgres-password'].map((name) => join(original, name));
  // Node's own copy would not keep the owner, which under root is another account.
  await runOrThrow('cp', ['-Rp', ...parts, dataFolder]);
}
