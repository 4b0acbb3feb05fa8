import { type Rebuild, Refusal, type ServiceName, stringifyJson } from '@playbus/contracts';
import type { DataSource, QueryRunner } from 'typeorm';
import type { Projection } from '../projections/change';
import { Reprojection } from './reprojection';

const PROGRESS_MS = 250;
const CUT_OFF = 'The service stopped before the rebuild ended. Nothing was changed.';

/** Runs one service's rebuild. The session that does it holds a lock, which ends if it dies. */
export class Rebuilder {
  /** The arguments of the advisory lock that keeps pruning off the service which `$1` names. */
  static readonly PRUNING_LOCK = "hashtext('playbus.prune'), hashtext($1)";

  private working?: Promise<void>;
  private closed = false;

  constructor(
    private readonly service: ServiceName,
    private readonly database: DataSource,
    private readonly projections: Projection[],
  ) {}

  async start(dryRun: boolean): Promise<Rebuild | Refusal> {
    const { service } = this;
    const session = this.database.createQueryRunner();
    const state: Rebuild = {
      service,
      status: 'running',
      dryRun,
      progress: 0,
      tables: [],
      error: null,
      startedAt: new Date().toISOString(),
    };
    try {
      const [{ taken }] = (await session.query(
        'SELECT pg_try_advisory_lock(hashtext($1), 0) AS taken',
        [this.lockName()],
      )) as [{ taken: boolean }];
      if (!taken) {
        await end(session);
        return new Refusal('conflict', 'rebuild_running', `${service} is being rebuilt already.`);
      }
      await this.save(state);
    } catch (error) {
      await end(session);
      throw error;
    }
    this.working = this.rebuild(session, state)
      .catch(({ message }: Error) => this.save({ ...state, status: 'failed', error: message }))
      // With the database away, the freed lock tells readers that it failed.
      .catch(() => undefined)
      .finally(() => end(session));
    return state;
  }

  async read(): Promise<Rebuild | Refusal> {
    // The lock first: a rebuild saves its end before it lets go.
    const holders = await this.database.query<unknown[]>(
      `SELECT FROM pg_locks WHERE locktype = 'advisory' AND classid = hashtext($1)::oid
       AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`,
      [this.lockName()],
    );
    const [row] = await this.database.query<{ state: Rebuild }[]>(
      'SELECT state FROM log.rebuilds WHERE service = $1',
      [this.service],
    );
    if (!row)
      return new Refusal('not_found', 'rebuild_not_found', `${this.service} has not been rebuilt.`);
    if (row.state.status !== 'running' || holders.length > 0) return row.state;
    return { ...row.state, status: 'failed', error: CUT_OFF };
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.working;
  }

  private async rebuild(session: QueryRunner, state: Rebuild): Promise<void> {
    // Rows that were pruned meanwhile would seem to be missing, and be put back.
    await session.query(`SELECT pg_advisory_lock(${Rebuilder.PRUNING_LOCK})`, [this.service]);
    const reprojection = new Reprojection(this.service, this.database, session, this.projections);
    let savedAt = Date.now();
    await reprojection.fill(async (progress) => {
      if (this.closed) throw new Error(CUT_OFF);
      if (Date.now() - savedAt < PROGRESS_MS) return;
      savedAt = Date.now();
      await this.save({ ...state, progress });
    });
    const tables = await reprojection.compare();
    const isWrong = tables.some(({ missing, different, extra }) => missing + different + extra > 0);
    if (isWrong && !state.dryRun) await reprojection.mend();
    await this.save({ ...state, status: 'completed', progress: 1, tables });
  }

  private async save(state: Rebuild): Promise<void> {
    await this.database.query(
      'INSERT INTO log.rebuilds VALUES ($1, $2) ON CONFLICT (service) DO UPDATE SET state = $2',
      [this.service, stringifyJson(state)],
    );
  }

  private lockName(): string {
    return `playbus.rebuild.${this.service}`;
  }
}

/** Gives the connection back without its transaction, lock, settings and temporary tables. */
async function end(session: QueryRunner): Promise<void> {
  try {
    if (session.isTransactionActive) await session.rollbackTransaction();
    await session.query('DISCARD ALL');
  } catch {
    // The connection is lost, and all of those with it.
  }
  await session.release();
}
