import {
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
} from 'node:fs';
import { join, resolve } from 'node:path';
import { startLocalDatabase } from '@playbus/local-servers';
import { syncFolder } from '../../launcher/secret-key';
import { setting } from '../../launcher/setting';
import { warn } from '../../output/print';
import { isArchive } from './archive';
import { type KeyFiles, readKeyFiles, writeKeyFiles } from './key-files';
import { KEY_ADVICE, type KeyCandidates, loadArchive } from './load-archive';

const DRAFT = '.restoring-';

export interface RestoreOptions {
  data?: string;
  keys?: string;
  lostKey?: boolean;
}

export interface Restored {
  file: string;
  data?: string;
  /** Whether it went into the database at PLAYBUS_DATABASE_URL. */
  external: boolean;
  /** The key files that were put in the data folder. */
  keys: string[];
}

function checkFile(file: string): void {
  if (!existsSync(file) || !statSync(file).isFile()) throw new Error(`There is no file ${file}.`);
  if (!isArchive(file))
    throw new Error(`${file} is not a backup of Playbus. Give a file that "playbus backup" wrote.`);
}

/** A new volume has `lost+found`, and a restore that was killed leaves its draft. */
function checkEmpty(folder: string): void {
  const isOwn = (name: string): boolean => name === 'lost+found' || name.startsWith(DRAFT);
  if (!existsSync(folder) || (statSync(folder).isDirectory() && readdirSync(folder).every(isOwn)))
    return;
  throw new Error(
    `${folder} is not an empty folder. A restore replaces nothing, so name a new one.`,
  );
}

function candidatesFor(
  { keys, lostKey }: RestoreOptions,
  files: KeyFiles,
): KeyCandidates | undefined {
  if (lostKey) return undefined;
  const given = keys
    ? [files.get('secret-key'), files.get('secret-key.next')]
    : [setting('PLAYBUS_SECRET_KEY')];
  const source = keys ? resolve(keys, 'secret-key') : 'PLAYBUS_SECRET_KEY';
  const found = given.filter((key) => key !== undefined);
  if (found.length > 0) return { keys: found, source };
  throw new Error(
    `A backup does not hold its secret key, and there is no ${source}. ${KEY_ADVICE}`,
  );
}

/** Builds the folder's contents aside, so that a failure leaves it as it was. */
async function fillFolder(folder: string, fill: (draft: string) => Promise<void>): Promise<void> {
  const created = mkdirSync(folder, { recursive: true, mode: 0o700 });
  const draft = join(folder, DRAFT + process.pid);
  try {
    await fill(draft);
    // The database last: until it is there, the folder cannot be taken for a restored one.
    for (const name of ['.gitignore', 'secret-key', 'admin-key', 'postgres-password', 'postgres'])
      if (existsSync(join(draft, name))) renameSync(join(draft, name), join(folder, name));
    syncFolder(folder);
  } finally {
    rmSync(draft, { recursive: true, force: true, maxRetries: 5 });
    if (created && readdirSync(folder).length === 0) rmdirSync(folder);
  }
}

export async function restoreBackup(
  given: string,
  options: RestoreOptions,
  signal: AbortSignal,
): Promise<Restored> {
  const file = resolve(given);
  const data = options.data && resolve(options.data);
  const external = setting('PLAYBUS_DATABASE_URL');
  checkFile(file);
  if (data) checkEmpty(data);
  else if (!external)
    throw new Error('Name an empty folder with --data, or set PLAYBUS_DATABASE_URL.');
  const files: KeyFiles = options.keys ? readKeyFiles(options.keys) : new Map();
  const candidates = candidatesFor(options, files);
  const kept: KeyFiles = new Map([...files].filter(([name]) => name === 'admin-key'));

  const load = async (url: string): Promise<void> => {
    const key = await loadArchive(file, url, candidates, signal);
    // A key that the operator keeps in the environment is not written beside the data.
    if (key && options.keys) kept.set('secret-key', key);
  };
  if (!data) {
    await load(external as string);
    return { file, external: true, keys: [] };
  }
  await fillFolder(data, async (draft) => {
    const { url, stop } = external ? { url: external } : await startLocalDatabase(draft, warn);
    await load(url).finally(stop);
    writeKeyFiles(draft, kept);
  });
  return { file, data, external: external !== undefined, keys: [...kept.keys()] };
}
