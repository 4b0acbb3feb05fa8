import { type StoredData, withStoredData } from '../../launcher/stored-data';
import { SCHEMAS } from './archive';

/** What the database has beside the objects of PostgreSQL and of its extensions. */
const CONTENTS = `SELECT nspname || '.' || relname AS name
  FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
  WHERE relkind IN ('r', 'p', 'v', 'm') AND nspname !~ '^(pg_|information_schema$)'
    AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = pg_class.oid AND deptype = 'e')
  UNION ALL SELECT nspname FROM pg_namespace WHERE nspname = ANY('{${SCHEMAS.join()}}') LIMIT 1`;

/** The keys to try, and where they came from. With none, the secrets are given up. */
export interface KeyCandidates {
  keys: string[];
  source: string;
}

export const KEY_ADVICE =
  'Give the key that was in use when the backup was made: --keys <folder> for the file secret-key ' +
  '(from "backup --keys", or the old data folder), or set PLAYBUS_SECRET_KEY. If it is lost, ' +
  '--lost-key restores everything but the secrets.';

/** Tells a damaged file from a failure of the database, such as a full disk. */
function explain(file: string): (cause: Error) => never {
  return (cause) => {
    const said = (cause.cause as { stderr?: string } | undefined)?.stderr ?? '';
    const reason = /error: (.*)/.exec(said)?.[1] ?? cause.message;
    const fault = /unsupported version/.test(reason)
      ? 'comes from a newer PostgreSQL, and needs that version or a later one'
      : /input file|end of file|uncompress|decompress|block|too short|out of memory/.test(reason)
        ? 'is cut off or damaged'
        : 'could not be restored';
    throw new Error(`${file} ${fault} (${reason}). Nothing was restored.`, { cause });
  };
}

async function checkArchive(
  { tool, opens }: StoredData,
  file: string,
  candidates?: KeyCandidates,
): Promise<string | undefined> {
  const contents = await tool('pg_restore', ['--list', file]).catch(explain(file));
  if (!/ TABLE DATA log events /.test(contents))
    throw new Error(`${file} is a dump of PostgreSQL, but not a backup of Playbus.`);
  if (!candidates) return undefined;
  const args = ['--data-only', '--schema=vault', '--table=keys', '--file=-', file];
  const rows = await tool('pg_restore', args).catch(explain(file));
  const wrapped = (rows.match(/(?<=\t\\\\x)[0-9a-f]+/g) ?? []).map((hex) =>
    Buffer.from(hex, 'hex'),
  );
  const fitting = candidates.keys.find((key) => wrapped.every((one) => opens(key, one)));
  if (fitting) return fitting;
  throw new Error(`${candidates.source} is not the secret key of this backup. ${KEY_ADVICE}`);
}

/** Loads a backup into an empty database, whole or not at all. Resolves with the key that fits. */
export function loadArchive(
  file: string,
  url: string,
  candidates: KeyCandidates | undefined,
  signal: AbortSignal,
): Promise<string | undefined> {
  return withStoredData(url, signal, async (stored) => {
    const [present] = await stored.query<{ name: string }>(CONTENTS);
    if (present)
      throw new Error(
        `The database at PLAYBUS_DATABASE_URL is not empty: it has ${present.name}. Create a new one to restore into.`,
      );
    const key = await checkArchive(stored, file, candidates);
    const args = [
      '--single-transaction',
      '--no-owner',
      '--no-privileges',
      '--no-tablespaces',
      file,
    ];
    await stored.tool('pg_restore', args, url).catch(explain(file));
    if (!candidates) await stored.query('DELETE FROM vault.keys');
    // A dump holds no statistics, and the first queries would be planned for empty tables.
    await stored.query('ANALYZE');
    return key;
  });
}
