import {
  type ById,
  type DeadLetter,
  eventId,
  type InWorkspace,
  notFound,
  type Page,
  type PageRequest,
  Refusal,
  stringifyJson,
} from '@playbus/contracts';
import type { DataSource } from 'typeorm';
import { Batcher } from '../batcher';
import { readCursor, toPage } from '../database/paging';
import { isUuid } from '../ids';

type Refused = Pick<DeadLetter, 'eventId' | 'eventType' | 'message'>;

type RefusedLetter = InWorkspace & Pick<DeadLetter, 'id' | 'error'> & { refused: Refused };

interface DeadLetterRow extends Pick<DeadLetter, 'id' | 'consumer' | 'error'> {
  /** Set in place of the event's stream, version and type. */
  refused: Refused | null;
  stream: string;
  version: number;
  type: string;
  time: Date;
}

export class DeadLetters {
  private readonly filing = Batcher.mapping<RefusedLetter, void>(async (letters) => {
    await this.database.query(
      `INSERT INTO log.dead_letters (id, workspace_id, consumer, error, refused)
       SELECT id, "workspaceId", 'inlet', error, refused
       FROM json_to_recordset($1) AS (id uuid, "workspaceId" uuid, error text, refused json)
       ON CONFLICT DO NOTHING`,
      [stringifyJson(letters)],
    );
    return [];
  });

  constructor(private readonly database: DataSource) {}

  /** Keeps a message that the inlet refused, once for each `id`. */
  file(letter: RefusedLetter): Promise<void> {
    return this.filing.add(letter);
  }

  async list({ workspaceId, limit, cursor }: PageRequest): Promise<Page<DeadLetter> | Refusal> {
    const after = readCursor(cursor, isUuid);
    if (after instanceof Refusal) return after;
    const rows = await this.database.query<DeadLetterRow[]>(
      `SELECT id, consumer, error, refused, letter.time, stream, version, type
       FROM log.dead_letters AS letter LEFT JOIN log.events USING (position)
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
    const [found] = await this.database.query<{ logged: boolean }[]>(
      `WITH letter AS (
         DELETE FROM log.dead_letters WHERE workspace_id = $1 AND id = $2 AND position IS NOT NULL
         RETURNING *
       ), revived AS (
         INSERT INTO log.outbox (id, consumer, positions, due_at)
         SELECT id, consumer, ARRAY[position], now() FROM letter
       )
       SELECT position IS NOT NULL AS logged FROM log.dead_letters
       WHERE workspace_id = $1 AND id = $2`,
      [workspaceId, id],
    );
    if (!found) return notFound('dead letter', id);
    if (found.logged) return undefined;
    const message =
      'This message would be refused again. Publish a corrected one, and discard this dead letter.';
    return new Refusal('conflict', 'not_retryable', message);
  }

  async discard({ workspaceId, id }: ById): Promise<Refusal | undefined> {
    if (!isUuid(id)) return notFound('dead letter', id);
    const [, deleted] = await this.database.query<[unknown, number]>(
      'DELETE FROM log.dead_letters WHERE workspace_id = $1 AND id = $2',
      [workspaceId, id],
    );
    return deleted > 0 ? undefined : notFound('dead letter', id);
  }
}

function toDeadLetter(row: DeadLetterRow): DeadLetter {
  const { id, consumer, error, refused, type, time } = row;
  const about = refused ?? { eventId: eventId(row), eventType: type };
  return { id, consumer, ...about, error, createdAt: time.toISOString() };
}
