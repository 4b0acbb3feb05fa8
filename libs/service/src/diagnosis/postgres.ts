import { found, type Finding } from '@playbus/contracts';
import type { DataSource } from 'typeorm';

const OLDEST_VERSION = 14;
/** Seven services with about twelve each. */
const CONNECTIONS_NEEDED = 84;

export interface PostgresFacts {
  version: number;
  size: string;
  fsync: boolean;
  synchronousCommit: string;
  readOnly: boolean;
  mayCreate: boolean;
  /** Those that an ordinary user may have. */
  maxConnections: number;
  connections: number;
  /** Playbus has run on it. */
  used: boolean;
}

export async function readPostgres(database: DataSource): Promise<PostgresFacts> {
  const [facts] = await database.query<[PostgresFacts]>(
    `SELECT current_setting('server_version_num')::integer / 10000 AS version,
       pg_size_pretty(pg_database_size(current_database())) AS size,
       current_setting('fsync')::boolean AS fsync,
       current_setting('synchronous_commit') AS "synchronousCommit",
       current_setting('transaction_read_only')::boolean AS "readOnly",
       has_database_privilege(current_database(), 'CREATE') AS "mayCreate",
       current_setting('max_connections')::integer
         - current_setting('superuser_reserved_connections')::integer AS "maxConnections",
       (SELECT sum(numbackends)::integer FROM pg_stat_database) AS connections,
       EXISTS (SELECT FROM pg_tables WHERE (schemaname, tablename) = ('vault', 'keys')) AS used`,
  );
  return facts;
}

function judgeServer({ version, size, readOnly, mayCreate }: PostgresFacts): Finding {
  if (version < OLDEST_VERSION) {
    const remedy = `Upgrade it to ${OLDEST_VERSION} or newer.`;
    return found.fault('postgres', `PostgreSQL ${version} is too old.`, remedy);
  }
  if (readOnly) {
    const remedy = 'Point PLAYBUS_DATABASE_URL at the primary, with a user that may write.';
    return found.fault('postgres', 'PostgreSQL takes no writes.', remedy);
  }
  if (!mayCreate) {
    const remedy = 'Run: GRANT CREATE, TEMPORARY ON DATABASE <database> TO <user>;';
    return found.fault('postgres', "Playbus's user may not create schemas.", remedy);
  }
  return found.ok('postgres', `PostgreSQL ${version} answers. The database holds ${size}.`);
}

function judgeDurability({ fsync, synchronousCommit }: PostgresFacts): Finding {
  const check = 'postgres.durability';
  const off = fsync ? synchronousCommit === 'off' && 'synchronous_commit' : 'fsync';
  if (!off) return found.ok(check, 'A commit is on disk before it is acknowledged.');
  return found.fault(
    check,
    `${off} is off, so a crash can lose events that were acknowledged.`,
    `Run: ALTER SYSTEM SET ${off} = on; SELECT pg_reload_conf(); and remove any such setting of the database or its user.`,
  );
}

function judgeConnections({ connections, maxConnections }: PostgresFacts): Finding {
  const check = 'postgres.connections';
  const usage = `${connections} of ${maxConnections} connections are in use`;
  const remedy = 'Raise max_connections to allow 12 for each replica of each service.';
  if (connections >= 0.9 * maxConnections) return found.warning(check, `${usage}.`, remedy);
  if (maxConnections < CONNECTIONS_NEEDED)
    return found.warning(
      check,
      `${usage}, and under load Playbus needs ${CONNECTIONS_NEEDED}.`,
      remedy,
    );
  return found.ok(check, `${usage}.`);
}

export function judgePostgres(facts: PostgresFacts): Finding[] {
  return [judgeServer(facts), judgeDurability(facts), judgeConnections(facts)];
}
