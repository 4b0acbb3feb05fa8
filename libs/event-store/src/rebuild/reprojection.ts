import {
  outsideEventKey,
  type ServiceName,
  stringifyJson,
  type TableComparison,
} from '@playbus/contracts';
import type { DataSource, QueryRunner } from 'typeorm';
import type { Projection, Table } from '../projections/change';
import { RowWrites } from '../projections/row-writes';
import { EVENT_COLUMNS, type EventRow, toLoggedEvent } from '../read/event-row';
import { LogTail } from '../read/log-tail';
import { ShadowTable } from './shadow-table';

const PAGE_EVENTS = 1000;
/** As stored, which may be compressed. A page ends with the event that passes this. */
const PAGE_BYTES = 1024 * 1024;

/** The streams that are most of a log. Only its owner appends to each, and so projects it. */
const OWNERS: Record<string, ServiceName> = {
  run: 'execution',
  fire: 'triggering',
  action: 'governance',
  entity: 'entities',
};

// An event from outside is no service's, and so is in no projection.
const PAGE = `SELECT * FROM (
    SELECT *, sum(bytes) OVER (ORDER BY position) - bytes AS earlier FROM (
      SELECT ${EVENT_COLUMNS},
        coalesce(pg_column_size(data), 0) + coalesce(pg_column_size(detail), 0) AS bytes
      FROM log.events
      WHERE position > $1 AND position <= $2 AND NOT starts_with(stream, '${outsideEventKey('').stream}')
        AND split_part(stream, ':', 1) <> ALL($3)
      ORDER BY position LIMIT ${PAGE_EVENTS}
    ) AS page
  ) AS weighed WHERE earlier < ${PAGE_BYTES} ORDER BY position`;

/**
 * Projects the whole log afresh beside a service's tables, while the service works on. It needs a
 * database session of its own, which holds the temporary tables.
 */
export class Reprojection {
  private readonly tail: LogTail;
  private readonly writes: RowWrites;
  private readonly paths: string[];
  private readonly tables: ShadowTable[];
  /** Every event up to here is in the shadows, and no later one. */
  private settled = 0;

  constructor(
    private readonly service: ServiceName,
    database: DataSource,
    private readonly session: QueryRunner,
    private readonly projections: Projection[],
  ) {
    const projected = (database.options.entities as Table[])
      .filter(({ unprojected }) => !unprojected)
      .map((table) => database.getMetadata(table));
    this.tail = new LogTail(database);
    this.writes = new RowWrites(database, 'pg_temp');
    this.paths = projected.map(({ tablePath }) => tablePath);
    this.tables = projected.map((table) => new ShadowTable(session, table));
  }

  async fill(onProgress: (share: number) => Promise<void>): Promise<void> {
    for (const table of this.tables) await table.create();
    await this.catchUp(onProgress);
    await this.catchUp();
  }

  /** Events commit with their rows, so within one snapshot the two sides must be equal. */
  async compare(): Promise<TableComparison[]> {
    await this.session.startTransaction('REPEATABLE READ');
    await this.projectVisible();
    const comparisons: TableComparison[] = [];
    for (const table of this.tables) comparisons.push(await table.compare());
    await this.session.rollbackTransaction();
    return comparisons;
  }

  /** Makes the stored tables equal to the shadows, all or none. Meanwhile reads go on, and writes wait. */
  async mend(): Promise<void> {
    await this.catchUp();
    await this.session.startTransaction();
    await this.session.query(`LOCK ${this.paths.join()} IN EXCLUSIVE MODE`);
    await this.projectVisible();
    // A service lists a table before those whose foreign keys name it.
    for (const table of this.tables.toReversed()) await table.dropExtra();
    for (const table of this.tables) await table.mendAndFill();
    await this.session.commitTransaction();
  }

  private async catchUp(onProgress?: (share: number) => Promise<void>): Promise<void> {
    const horizon = await this.tail.horizon();
    await this.project(horizon, onProgress);
    this.settled = horizon;
  }

  private async projectVisible(): Promise<void> {
    const [{ highest }] = (await this.session.query(
      'SELECT coalesce(max(position), 0) AS highest FROM log.events',
    )) as [{ highest: number }];
    await this.project(highest);
  }

  private async project(end: number, onProgress?: (share: number) => Promise<void>): Promise<void> {
    // The shadows have no statistics, and each page would otherwise scan them whole.
    await this.session.query(
      'SET enable_seqscan = off; SET enable_mergejoin = off; SET enable_hashjoin = off; SET jit = off',
    );
    const others = Object.keys(OWNERS).filter((kind) => OWNERS[kind] !== this.service);
    for (let after = this.settled; ;) {
      const rows = (await this.session.query(PAGE, [after, end, others])) as EventRow[];
      const last = rows.at(-1);
      if (!last) break;
      const changes = rows
        .map((row) => toLoggedEvent(row))
        .flatMap((event) => this.projections.flatMap((project) => project(event)))
        .filter(({ table }) => !table.unprojected);
      for (const write of this.writes.plan(changes)) {
        await this.session.query(write.sql('$1'), [stringifyJson(write.rows)]);
      }
      after = last.position;
      await onProgress?.(after / end);
    }
    await this.session.query('RESET ALL');
  }
}
