import { type Consumer, type LoggedEvent, storableText } from '@playbus/contracts';
import { Batcher, UNHURRIED } from '../batcher';
import type { KeyedConnection } from '../database/keyed-connection';
import { EVENT_COLUMNS, type EventRow, toLoggedEvent } from '../read/event-row';

/** How long a consumer has to settle an entry before it is published again. */
export const OUTBOX_GRACE = "interval '5 seconds'";

/** After this many failures, 1, 2, 4 and 8 seconds apart, an event becomes a dead letter. */
const MAX_FAILURES = 5;

/** What the log still owes one consumer. An entry stays until the consumer's work is committed. */
export class Outbox {
  private readonly settling = Batcher.mapping<string, void>(async (ids) => {
    // Losing this delete only causes a harmless redelivery, so it does not wait for the disk.
    await this.connection.query(
      'outbox-settle',
      `WITH settled AS (DELETE FROM log.outbox WHERE id = ANY($1) AND consumer = $2)
       SELECT set_config('synchronous_commit', 'off', true)`,
      [ids, this.consumer],
    );
    return [];
  }, UNHURRIED);

  constructor(
    private readonly connection: KeyedConnection,
    readonly consumer: Consumer,
  ) {}

  /**
   * SQL for one row: the `position` before which the consumer has settled every committed event,
   * and the `time` of the event there, which is null if nothing is owed.
   */
  static horizon(consumer: Consumer): string {
    return `SELECT coalesce(owed, (SELECT max(position) + 1 FROM log.events)) AS position,
        (SELECT time FROM log.events WHERE position = owed) AS time
      FROM (SELECT min(positions[1]) AS owed FROM log.outbox WHERE consumer = '${consumer}') AS outbox`;
  }

  /** An entry's events; none if it has been settled meanwhile. */
  async events(entryId: string): Promise<LoggedEvent[]> {
    const rows = await this.connection.query<EventRow>(
      'outbox-events',
      `SELECT ${EVENT_COLUMNS} FROM log.events
       WHERE position = ANY((SELECT positions FROM log.outbox WHERE id = $1 AND consumer = $2)::bigint[])
       ORDER BY position`,
      [entryId, this.consumer],
    );
    return rows.map(toLoggedEvent);
  }

  settle(entryId: string): Promise<void> {
    return this.settling.add(entryId);
  }

  /** Gives an event that failed an entry of its own, due later, or makes it a dead letter. */
  async postpone(entryId: string, event: LoggedEvent, error: string): Promise<void> {
    await this.connection.query(
      'outbox-postpone',
      `WITH entry AS (SELECT failures + 1 AS failures FROM log.outbox WHERE id = $1 AND consumer = $2),
       retried AS (
         INSERT INTO log.outbox (id, consumer, positions, failures, due_at)
         SELECT gen_random_uuid(), $2, ARRAY[$3::bigint], failures,
           now() + make_interval(secs => 2 ^ (failures - 1))
         FROM entry WHERE failures < ${MAX_FAILURES}
       )
       INSERT INTO log.dead_letters (workspace_id, consumer, position, error)
       SELECT $4, $2, $3, $5 FROM entry WHERE failures >= ${MAX_FAILURES}
       ON CONFLICT DO NOTHING`,
      [entryId, this.consumer, event.position, event.workspaceId, storableText(error)],
    );
  }

  /** Takes the entries that are longest overdue, and gives each a new period of grace. */
  async claimOverdue(limit: number): Promise<string[]> {
    const rows = await this.connection.query<{ id: string }>(
      'outbox-claim',
      `UPDATE log.outbox SET due_at = now() + ${OUTBOX_GRACE}
       WHERE consumer = $1 AND id = ANY(ARRAY(
         SELECT id FROM log.outbox WHERE consumer = $1 AND due_at <= now()
         ORDER BY due_at LIMIT $2 FOR UPDATE SKIP LOCKED
       ))
       RETURNING id`,
      [this.consumer, limit],
    );
    return rows.map(({ id }) => id);
  }
}
