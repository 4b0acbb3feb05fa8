import { outsideEventKey } from '@playbus/contracts';
import type { DataSource } from 'typeorm';
import { LogTail } from './log-tail';

/** The positions in a block. The triggers on `log.events` have the same number. */
export const BLOCK = 4096;
const BLOCKS_A_TURN = 32;

const OUTSIDE = `starts_with(stream, '${outsideEventKey('').stream}')`;

/** What a tally knows of its events beside their type and actor, as columns of `log.events`. */
export const TRAITS = `${OUTSIDE} AS outside,
  CASE WHEN starts_with(type, 'proposal.') AND NOT ${OUTSIDE} THEN data->>'ownerId' END AS owner_id`;

const IS_DUE = `SELECT FROM log.tallied WHERE EXISTS (SELECT FROM log.stale_blocks)
  OR (SELECT max(position) FROM log.events) >= (blocks + 1) * ${BLOCK}`;

// One snapshot sees a change to the log together with its stale mark, or neither. So a mark is never
// cleared by a count that has missed the change. Grouping by the actor's text first saves parsing it.
const TALLY = `
  WITH advanced AS (
    UPDATE log.tallied SET blocks = $2::bigint WHERE blocks < $2
  ), due AS MATERIALIZED (
    (SELECT DISTINCT block FROM log.stale_blocks WHERE block < $1::bigint LIMIT ${BLOCKS_A_TURN})
    UNION ALL SELECT generate_series($1, $2 - 1)
  ), freshened AS (
    DELETE FROM log.stale_blocks WHERE block IN (SELECT block FROM due) OR block >= $1
  ), dropped AS (
    DELETE FROM log.tallies WHERE block = ANY(ARRAY(SELECT block FROM due))
  ), counted AS (
    INSERT INTO log.tallies
    SELECT workspace_id, block, min(first), max(last), min(earliest), max(latest), sum(events),
      outside, type, owner_id, actor::jsonb - 'trace'
    FROM due, LATERAL (
      SELECT workspace_id, type, actor::text, ${TRAITS}, count(*) AS events,
        min(position) AS first, max(position) AS last, min(time) AS earliest, max(time) AS latest
      FROM log.events
      WHERE position >= block * ${BLOCK} AND position < (block + 1) * ${BLOCK} AND data IS NOT NULL
      GROUP BY 1, 2, 3, 4, 5
    ) AS alike
    GROUP BY workspace_id, block, outside, type, owner_id, actor::jsonb - 'trace'
  )
  SELECT count(*) AS blocks FROM due`;

/**
 * Counts the events of each finished block of positions, by what lists filter on. That lets a list
 * add up and skip whole blocks, with no index for appends to write. A block that has no tallies yet,
 * or has changed since, is read from the log, so no answer depends on how far this has got.
 */
export class Tallier {
  private readonly tail: LogTail;

  constructor(private readonly database: DataSource) {
    this.tail = new LogTail(database);
  }

  /** Resolves with whether there may be more to do. Of several replicas, one does the work. */
  async takeTurn(): Promise<boolean> {
    if ((await this.database.query<unknown[]>(IS_DUE)).length === 0) return false;
    const finished = Math.floor((await this.tail.horizon()) / BLOCK);
    return this.database.transaction(async (manager) => {
      await manager.query('SET LOCAL jit = off');
      const [tallied] = await manager.query<{ blocks: number }[]>(
        'SELECT blocks FROM log.tallied FOR UPDATE SKIP LOCKED',
      );
      if (!tallied) return false;
      const upTo = Math.min(finished, tallied.blocks + BLOCKS_A_TURN);
      const [done] = await manager.query<[{ blocks: number }]>(TALLY, [tallied.blocks, upTo]);
      return done.blocks >= BLOCKS_A_TURN;
    });
  }
}
