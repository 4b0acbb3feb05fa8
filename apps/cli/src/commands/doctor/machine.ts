import { existsSync, readFileSync, statfsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Finding, found } from '@playbus/contracts';

const OLDEST_NODE = '20.19';
const GIB = 2 ** 30;
/** PostgreSQL's write-ahead log alone grows to 2 GiB. */
const LITTLE_SPACE = 5 * GIB;
const NO_SPACE = GIB / 2;
const KEY_FILES = ['admin-key', 'secret-key', 'postgres-password', 'nats-password'];

export function judgeNode(version: string): Finding {
  return version.localeCompare(OLDEST_NODE, 'en', { numeric: true }) < 0
    ? found.fault('node', `Node.js ${version} is too old.`, `Install ${OLDEST_NODE} or newer.`)
    : found.ok('node', `Node.js ${version}.`);
}

export function judgeSpace(bytes: number, folder: string): Finding {
  const message = `${(bytes / GIB).toFixed(1)} GiB are free for ${folder}.`;
  if (bytes >= LITTLE_SPACE) return found.ok('disk', message);
  const remedy = 'Free some space, or move the folder. PostgreSQL stops when the disk is full.';
  return (bytes < NO_SPACE ? found.fault : found.warning)('disk', message, remedy);
}

function freeBytes(folder: string): number {
  if (!existsSync(folder)) return freeBytes(dirname(folder));
  const { bavail, bsize } = statfsSync(folder);
  return bavail * bsize;
}

export function keptKey(folder: string): string | undefined {
  const file = join(folder, 'secret-key');
  return existsSync(file) ? readFileSync(file, 'utf8').trim() : undefined;
}

function judgeKeys(folder: string, keyIsSet: boolean): Finding[] {
  const check = 'data-folder';
  const holdsData = existsSync(join(folder, 'postgres', 'data'));
  if (holdsData && !keyIsSet && !/^[0-9a-f]{64}$/i.test(keptKey(folder) ?? '')) {
    const message = `${folder} holds data but no sound secret-key, and PLAYBUS_SECRET_KEY is not set.`;
    const remedy = 'Put that file back from a backup, or set the key that the data was made with.';
    return [found.fault(check, message, remedy)];
  }
  const exposed = KEY_FILES.map((name) => join(folder, name)).filter(
    (file) => existsSync(file) && statSync(file).mode & 0o077,
  );
  if (exposed.length > 0)
    return [
      found.warning(check, 'Other users may read keys.', `Run: chmod 600 ${exposed.join(' ')}`),
    ];
  return holdsData ? [found.ok(check, 'The keys are in place, and private.')] : [];
}

/** The folder of `playbus up`, which need not exist yet. */
export function examineFolder(folder: string, keyIsSet: boolean): Finding[] {
  return [judgeSpace(freeBytes(folder), folder), ...judgeKeys(folder, keyIsSet)];
}
