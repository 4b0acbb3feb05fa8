import type { Consumer, LoggedEvent } from '@playbus/contracts';
import type { KeyedConnection } from '../database/keyed-connection';
import { EVENT_COLUMNS, type EventRow, toLoggedEvent } from '../read/event-row';

export interface Owed {
  workspaceId: string;
  events: number;
}

const COUNT = `
  SELECT key AS "workspaceId", sum(value::integer)::integer AS events
  FROM log.outbox, jsonb_each_text(workspaces) WHERE consumer = $1 GROUP BY key ORDER BY events`;

const TAKE = `
  WITH taken AS (
    UPDATE log.outbox SET workspaces = workspaces - $2::text
    WHERE consumer = $1 AND id = ANY(ARRAY(
      SELECT id FROM log.outbox WHERE consumer = $1 AND id = ANY(ARRAY(
        SELECT id FROM (
          SELECT id, sum(events) OVER (ORDER BY positions[1]) - events AS earlier
          FROM log.outbox, CAST(workspaces ->> $2::text AS integer) AS events
          WHERE consumer = $1 AND events > 0
        ) AS entry WHERE earlier < $3
      )) FOR UPDATE SKIP LOCKED
    )) RETURNING positions
  )
  SELECT * FROM (
    SELECT ${EVENT_COLUMNS} FROM log.events
    WHERE position = ANY(ARRAY(SELECT unnest(positions) FROM taken)) OFFSET 0
  ) AS event WHERE "workspaceId" = $2::text::uuid ORDER BY position`;

/** What the outbox owes a consumer, seen by workspace. */
export class OwedEvents {
  constructor(
    private readonly connection: KeyedConnection,
    private readonly consumer: Consumer,
  ) {}

  /** The workspace that is owed least comes first. */
  count(): Promise<Owed[]> {
    return this.connection.query('owed-count', COUNT, [this.consumer]);
  }

  /** About `limit` of a workspace's oldest events. They stay owed, and only stop being counted. */
  async take(workspaceId: string, limit: number): Promise<LoggedEvent[]> {
    const values = [this.consumer, workspaceId, limit];
    return (await this.connection.query<EventRow>('owed-take', TAKE, values)).map(toLoggedEvent);
  }
}
