import { randomBytes } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { markOf, runningProcess } from './processes/identity';

const CLAIM_ATTEMPTS = 5;

/** Replaces a file in one step, readable by its owner alone. */
export function writePrivateFile(path: string, text: string): void {
  const draft = `${path}.${process.pid}.new`;
  writeFileSync(draft, text, { mode: 0o600, flush: true });
  renameSync(draft, path);
}

/** The secret in a file: 64 hex digits, generated on first use. Claim its folder first. */
export function keptSecret(path: string): string {
  if (!existsSync(path)) writePrivateFile(path, `${randomBytes(32).toString('hex')}\n`);
  return readFileSync(path, 'utf8').trim();
}

function create(folder: string): void {
  try {
    const created = mkdirSync(folder, { recursive: true, mode: 0o700 });
    // The folder holds keys, and is often made inside a checkout.
    if (created) writeFileSync(join(folder, '.gitignore'), '*\n');
    mkdirSync(join(folder, 'claims'), { recursive: true, mode: 0o700 });
  } catch (cause) {
    throw new Error(`The data folder ${folder} cannot be used: ${(cause as Error).message}`, {
      cause,
    });
  }
}

/**
 * Makes the folder if need be and takes it for this process, until the returned function is called
 * or the process ends. Each claimant files its name and then looks for a living rival, so two can
 * never both win. Two that arrive together both step back, and try again at different moments.
 */
export async function claimFolder(folder: string): Promise<() => void> {
  create(folder);
  const claims = join(folder, 'claims');
  const name = `${markOf(process.pid, folder)}+${randomBytes(4).toString('hex')}`;
  const release = (): void => rmSync(join(claims, name), { force: true });
  for (let attempt = 1; ; attempt++) {
    writeFileSync(join(claims, name), '');
    const others = readdirSync(claims).filter((other) => other !== name);
    const rival = others
      .map((other) => runningProcess(other.replace(/\+.*/, ''), folder))
      .find((pid) => pid !== undefined);
    if (rival === undefined) {
      for (const stale of others) rmSync(join(claims, stale), { force: true });
      return release;
    }
    release();
    if (attempt === CLAIM_ATTEMPTS) {
      throw new Error(
        `The data folder ${folder} is in use by process ${rival}. Stop it, or choose another folder.`,
      );
    }
    await sleep(20 + Math.random() * 60);
  }
}
