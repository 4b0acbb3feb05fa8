import pg from 'pg';
import { poolOptions } from './connect';
import { isOutage } from './errors';

// A plan made while a table was still empty would otherwise go on scanning it once it is large.
const PLAN_BY_KEY = `SET enable_seqscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off;
  SET enable_bitmapscan = off; SET plan_cache_mode = force_generic_plan; SET jit = off`;

// PostgreSQL compresses every row over 2 kB, by default with a method that is several times slower.
const COMPRESS_QUICKLY = `SELECT set_config(name, 'lz4', false) FROM pg_settings
  WHERE name = 'default_toast_compression' AND 'lz4' = ANY(enumvals)`;

/** For the hot statements: they are planned once, and only ever reach rows by key. */
export class KeyedConnection {
  private readonly pool: pg.Pool;

  constructor(url: string) {
    this.pool = new pg.Pool({
      ...poolOptions(url),
      max: 4,
      idleTimeoutMillis: 60_000,
      query_timeout: 30_000,
      onConnect: (client): Promise<unknown> => client.query(`${COMPRESS_QUICKLY}; ${PLAN_BY_KEY}`),
    });
    // An idle connection that breaks is dropped by the pool; a busy one fails its query.
    this.pool.on('error', () => undefined);
    this.pool.on('connect', (client) => client.on('error', () => undefined));
  }

  /** Runs `text` as the prepared statement `name`. */
  async query<Row>(name: string, text: string, values: unknown[]): Promise<Row[]> {
    // `pool.query` would throw the connection and its plans away whenever a statement is refused.
    const client = await this.pool.connect();
    let broken = false;
    try {
      return (await client.query({ name, text, values })).rows as Row[];
    } catch (error) {
      broken = isOutage(error);
      throw error;
    } finally {
      client.release(broken);
    }
  }

  close(): Promise<void> {
    return this.pool.end();
  }
}
