import { type DumpTool, findDumpTool } from '@playbus/local-servers';
import { warn } from '../output/print';

/** A database as backups see it. */
export interface StoredData {
  query<Row>(sql: string): Promise<Row[]>;
  tool: DumpTool;
  /** Whether a secret key opens a data key of the vault. */
  opens(secretKey: string, wrapped: Buffer): boolean;
}

/** Connects for the length of `work`, with the driver that the services' bundle holds. */
export async function withStoredData<Result>(
  databaseUrl: string,
  signal: AbortSignal,
  work: (stored: StoredData) => Promise<Result>,
): Promise<Result> {
  const { connectDatabase, opensDataKey } = await import('./hosted-services');
  const database = await connectDatabase(databaseUrl, 'public', []).catch((cause: Error) => {
    const reason = cause.message || (cause as NodeJS.ErrnoException).code;
    throw new Error(`PostgreSQL cannot be used: ${reason}`, { cause });
  });
  try {
    const [{ major }] = await database.query<[{ major: number }]>(
      "SELECT current_setting('server_version_num')::integer / 10000 AS major",
    );
    return await work({
      query: (sql) => database.query(sql),
      tool: await findDumpTool(major, warn, signal),
      opens: (secretKey, wrapped) => opensDataKey(Buffer.from(secretKey, 'hex'), wrapped),
    });
  } finally {
    await database.destroy();
  }
}
