import {
  type ById,
  type DeadLetter,
  eventId,
  notFound,
  type Page,
  type PageRequest,
  Refusal,
} from '@playbus/contracts';
import type { DataSource } from 'typeorm';
import { readCursor, toPage } from '../database/paging';
import { isUuid } from '../ids';

interface DeadLetterRow extends Pick<DeadLetter, 'id' | 'consumer' | 'error'> {
  stream: string;
  version: number;
  type: string;
  time: Date;
}

export class DeadLetters {
  constructor(private readonly database: DataSource) {}

  async list({ workspaceId, limit, cursor }: PageRequest): Promise<Page<DeadLetter> | Refusal> {
    const after = readCursor(cursor, isUuid);
    if (after instanceof Refusal) return after;
    const rows = await this.database.query<DeadLetterRow[]>(
      `SELECT id, consumer, error, letter.time, stream, version, type
       FROM log.dead_letters AS letter JOIN log.events USING (position)
       WHERE letter.workspace_id = $1 AND ($2::timestamptz IS NULL OR (letter.time, id) < ($2, $3))
       ORDER BY letter.time DESC, id DESC LIMIT $4`,
      [workspaceId, after?.time, after?.id, limit + 1],
    );
    const [{ total }] = await this.database.query<[{ total: number }]>(
      'SELECT count(*) AS total FROM log.dead_letters WHERE workspace_id = $1',
      [workspaceId],
    );
    return toPage(rows, { limit, total }, ({ time, id }) => [time, id], toDeadLetter);
  }

  /** Hands the event to its consumer again, with a fresh count of failures. */
  async retry({ workspaceId, id }: ById): Promise<Refusal | undefined> {
    if (!isUuid(id)) return notFound('dead letter', id);
    const revived = await this.database.query<unknown[]>(
      `WITH letter AS (DELETE FROM log.dead_letters WHERE workspace_id = $1 AND id = $2 RETURNING *)
       INSERT INTO log.outbox (id, consumer, positions, due_at)
       SELECT id, consumer, ARRAY[position], now() FROM letter RETURNING id`,
      [workspaceId, id],
    );
    return revived.length > 0 ? undefined : notFound('dead letter', id);
  }
}

function toDeadLetter(row: DeadLetterRow): DeadLetter {
  const { id, consumer, error, type, time } = row;
  return {
    id,
    consumer,
    eventId: eventId(row),
    eventType: type,
    error,
    createdAt: time.toISOString(),
  };
}
