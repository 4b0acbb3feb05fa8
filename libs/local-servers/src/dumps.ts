import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findOrObtain } from './binaries/find';
import { run } from './binaries/run';
import { keptSecret } from './data-folder';
import { postgresUrl, PROGRAM_FOLDERS } from './postgres';
import { runningProcess } from './processes/identity';
import type { Notify } from './processes/server';

/** The URL of the PostgreSQL that is running in a data folder, if one is. */
export function runningDatabase(folder: string): string | undefined {
  const record = join(folder, 'postgres.process');
  const lock = join(folder, 'postgres', 'data', 'postmaster.pid');
  if (!existsSync(record) || !existsSync(lock)) return undefined;
  if (!runningProcess(readFileSync(record, 'utf8'), folder)) return undefined;
  const [, , , port] = readFileSync(lock, 'utf8').split('\n');
  return postgresUrl(keptSecret(join(folder, 'postgres-password')), Number(port));
}

/** Any user can read a program's arguments, so the password goes in its environment. */
function forLibpq(databaseUrl: string): { url: string; password: string } {
  const url = new URL(databaseUrl);
  const query = url.searchParams;
  const password = query.get('password') ?? decodeURIComponent(url.password);
  url.password = '';
  // Only Node's driver knows these spellings.
  if (query.get('sslmode') === 'no-verify') query.set('sslmode', 'require');
  for (const name of ['password', 'uselibpqcompat']) query.delete(name);
  url.search = query.toString().replaceAll('+', '%20');
  return { url: url.href, password };
}

/** Runs one of the two programs, on a database or only on a file, and gives its output. */
export type DumpTool = (
  program: 'pg_dump' | 'pg_restore',
  args: string[],
  databaseUrl?: string,
) => Promise<string>;

/** The programs of the server's own major version: a newer pg_dump writes what it cannot restore. */
export async function findDumpTool(
  major: number,
  notify: Notify,
  signal: AbortSignal,
): Promise<DumpTool> {
  const { program: found, environment } = await findOrObtain(
    {
      title: `pg_dump ${major}`,
      program: 'pg_dump',
      setting: 'PATH to include it',
      folders: PROGRAM_FOLDERS,
      accepts: (version) => version === major,
      packages: {
        apt: `postgresql-client-${major}`,
        brew: `postgresql@${major}`,
        dnf: 'postgresql',
      },
    },
    notify,
  );
  return (program, args, databaseUrl) => {
    const { url, password } = databaseUrl ? forLibpq(databaseUrl) : {};
    const connection = url ? ['--no-password', `--dbname=${url}`] : [];
    return run(join(dirname(found), program), [...connection, ...args], {
      env: {
        ...process.env,
        ...environment,
        LC_ALL: 'C',
        ...(password && { PGPASSWORD: password }),
      },
      timeout: 0,
      signal,
    });
  };
}
