import { setTimeout as sleep } from 'node:timers/promises';
import { type LoggedEvent, Unavailable } from '@playbus/contracts';
import type { DataSource } from 'typeorm';
import { Batcher } from '../batcher';
import { type EventRow, PUBLIC_COLUMNS, toLoggedEvent } from './event-row';
import { type EventFilter, liveCondition, MATCHING, matchingValues } from './event-filter';

const PAGE_EVENTS = 500;
/** As stored, which may be compressed. A page ends with the event that passes this. */
const PAGE_BYTES = 128 * 1024;
/** How many positions one statement looks through. */
const STRIDE = 20_000;
const PATIENCE_MS = 30_000;

const WRITERS = `SELECT virtualtransaction AS id FROM pg_locks
  WHERE relation = 'log.events'::regclass AND mode = 'RowExclusiveLock' AND granted
  AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`;

/** Reads the log in the order of its positions, as far as that order is final. */
export class LogTail {
  private readonly settling = Batcher.mapping<void, number>(async (askers) => {
    const position = await this.settle();
    return askers.map(() => position);
  });

  constructor(private readonly database: DataSource) {}

  /** A position up to which no event can still appear. It covers all that is committed by now. */
  horizon(): Promise<number> {
    return this.settling.add();
  }

  /** The position just before the first event that matches, or the first of the `last` ones. */
  async before(filter: EventFilter, last?: number): Promise<number> {
    const [{ first }] = await this.database.query<[{ first: number | null }]>(
      `SELECT min(position) AS first FROM (
         SELECT position ${MATCHING} ${liveCondition(filter)}
         ORDER BY time DESC, position DESC LIMIT $7
       ) AS matching`,
      [...matchingValues(filter), last],
    );
    return (first ?? Infinity) - 1;
  }

  /** The next page between two positions, and the position that it reaches. */
  async read(
    filter: EventFilter,
    after: number,
    horizon: number,
  ): Promise<{ events: LoggedEvent[]; reached: number }> {
    const end = Math.min(horizon, after + STRIDE);
    const rows = await this.database.query<(EventRow & { found: number })[]>(
      `SELECT * FROM (
         SELECT *, count(*) OVER () AS found,
           sum(pg_column_size(data)) OVER (ORDER BY position) - pg_column_size(data) AS earlier
         FROM (
           SELECT ${PUBLIC_COLUMNS} ${MATCHING} ${liveCondition(filter)}
           AND position > $7 AND position <= $8
           ORDER BY position LIMIT ${PAGE_EVENTS}
         ) AS page
       ) AS weighed WHERE earlier < ${PAGE_BYTES} ORDER BY position`,
      [...matchingValues(filter), after, end],
    );
    const last = rows.at(-1);
    const isCut = last && (rows.length === PAGE_EVENTS || rows.length < last.found);
    return { events: rows.map((row) => toLoggedEvent(row)), reached: isCut ? last.position : end };
  }

  /**
   * An append locks the table before it draws its positions, and until its commit is visible. So
   * whoever may still add an event below the highest one holds that lock now, and is waited for.
   * The appends themselves pay nothing for this.
   */
  private async settle(): Promise<number> {
    const [{ highest }] = await this.database.query<[{ highest: number }]>(
      'SELECT coalesce(max(position), 0) AS highest FROM log.events',
    );
    const deadline = Date.now() + PATIENCE_MS;
    let writers = await this.database.query<{ id: string }[]>(WRITERS);
    for (let pauseMs = 2; writers.length > 0; pauseMs = Math.min(pauseMs * 2, 200)) {
      if (Date.now() > deadline) throw new Unavailable('A write to the log does not end.');
      await sleep(pauseMs);
      const ids = writers.map(({ id }) => id);
      writers = await this.database.query(`${WRITERS} AND virtualtransaction = ANY($1)`, [ids]);
    }
    return highest;
  }
}
