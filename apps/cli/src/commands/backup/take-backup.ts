import { existsSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { runningDatabase, startLocalDatabase } from '@playbus/local-servers';
import { DEFAULT_DATA_FOLDER, findLocalServer } from '../../launcher/local-server';
import { syncFolder } from '../../launcher/secret-key';
import { setting } from '../../launcher/setting';
import { type StoredData, withStoredData } from '../../launcher/stored-data';
import { warn } from '../../output/print';
import { isArchive, SCHEMAS } from './archive';
import { readKeyFiles, writeKeyFiles } from './key-files';

export interface BackupOptions {
  data?: string;
  keys?: string;
}

export interface Backup {
  file: string;
  bytes: number;
  /** The data folder, or the setting that names the database. */
  source: string;
  /** Where the secret key is, which the file does not hold. */
  secretKey: string;
}

function checkTarget(file: string): void {
  if (!existsSync(dirname(file))) throw new Error(`The folder ${dirname(file)} does not exist.`);
  if (existsSync(file) && !(statSync(file).isFile() && isArchive(file)))
    throw new Error(`${file} exists, and is no backup. Name a new file.`);
}

/** Without `--data`: `.playbus` here, else that of this user's only running `up`. */
function chooseFolder({ data }: BackupOptions, external: boolean): string {
  const isHere = external || existsSync(DEFAULT_DATA_FOLDER);
  return resolve(data ?? (isHere ? undefined : findLocalServer()?.folder) ?? DEFAULT_DATA_FOLDER);
}

async function dump({ query, tool }: StoredData, url: string, file: string): Promise<void> {
  const [log] = await query("SELECT WHERE to_regclass('log.events') IS NOT NULL");
  if (!log)
    throw new Error('The database holds no data of Playbus, so there is nothing to back up.');
  const draft = `${file}.${process.pid}.partial`;
  try {
    writeFileSync(draft, '', { mode: 0o600, flag: 'wx' });
    const schemas = SCHEMAS.map((schema) => `--schema=${schema}`);
    const args = ['--format=custom', ...schemas, '--exclude-table-data=log.payloads'];
    await tool('pg_dump', [...args, `--file=${draft}`], url);
    renameSync(draft, file);
    syncFolder(dirname(file));
  } finally {
    rmSync(draft, { force: true });
  }
}

export async function takeBackup(
  given: string,
  options: BackupOptions,
  signal: AbortSignal,
): Promise<Backup> {
  const file = resolve(given);
  checkTarget(file);
  const external = setting('PLAYBUS_DATABASE_URL');
  const folder = chooseFolder(options, external !== undefined);
  if (!external && !existsSync(join(folder, 'postgres', 'data')))
    throw new Error(
      `${folder} holds no database. Name the data folder with --data, or set PLAYBUS_DATABASE_URL.`,
    );
  const keys = readKeyFiles(folder);
  const inFolder = keys.has('secret-key') && !setting('PLAYBUS_SECRET_KEY');
  if (options.keys && !inFolder)
    throw new Error(
      `--keys copies the keys that "playbus up" generated, but the secret key is not one from ${folder}. Keep your PLAYBUS_SECRET_KEY yourself.`,
    );
  if (options.keys) writeKeyFiles(resolve(options.keys), keys);

  const running = external ?? runningDatabase(folder);
  const { url, stop } = running ? { url: running } : await startLocalDatabase(folder, warn);
  try {
    await withStoredData(url, signal, (stored) => dump(stored, url, file));
  } finally {
    await stop?.();
  }
  return {
    file,
    bytes: statSync(file).size,
    source: external ? 'PLAYBUS_DATABASE_URL' : folder,
    secretKey: inFolder ? resolve(options.keys ?? folder, 'secret-key') : 'PLAYBUS_SECRET_KEY',
  };
}
