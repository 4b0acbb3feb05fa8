import { randomUUID } from 'node:crypto';
import { Injectable, Logger } from '@nestjs/common';
import { type InboundDelivery, type Page, Refusal, stringifyJson } from '@playbus/contracts';
import { Batcher, isUuid, readCursor, toPage } from '@playbus/event-store';
import { DataSource } from 'typeorm';

/** For each source, outcome and code, so that a flood of one kind hides no other. */
const KEPT = 100;

type Note = Pick<InboundDelivery, 'outcome'> & Partial<InboundDelivery>;
type Row = Omit<InboundDelivery, 'createdAt'> & { createdAt: Date };

const INSERT = `
  INSERT INTO gateway.unlogged_deliveries SELECT * FROM json_to_recordset($1) AS (
    id uuid, "sourceId" uuid, outcome text, code text, reason text, event text,
    "deliveryId" text, "eventId" text, "createdAt" timestamptz)`;

const TRIM = `
  DELETE FROM gateway.unlogged_deliveries WHERE id IN (
    SELECT id FROM gateway.unlogged_deliveries WHERE id IN (
      SELECT id FROM (
        SELECT id, row_number() OVER (
          PARTITION BY source_id, outcome, code ORDER BY created_at DESC, id DESC) AS place
        FROM gateway.unlogged_deliveries WHERE source_id = ANY($1)
      ) AS ranked WHERE place > ${KEPT}
    ) FOR UPDATE SKIP LOCKED)`;

const MATCHING = `FROM (
    SELECT id, source_id, outcome, code, reason, event, delivery_id, event_id, created_at
    FROM gateway.unlogged_deliveries
    UNION ALL SELECT id, source_id, 'accepted', NULL, NULL, event, delivery_id, event_id, created_at
    FROM gateway.accepted_deliveries
  ) AS delivery WHERE source_id = $1 AND ($2::text IS NULL OR outcome = $2)`;

/**
 * What came to each source's URL. Anyone can cause a refusal, so deliveries that became no event
 * stay out of the log, and only the newest are kept.
 */
@Injectable()
export class DeliveryList {
  private readonly logger = new Logger('gateway');
  private readonly notes = Batcher.mapping<Note & { sourceId: string }, void>(async (notes) => {
    try {
      await this.database.query(INSERT, [stringifyJson(notes)]);
      await this.database.query(TRIM, [[...new Set(notes.map(({ sourceId }) => sourceId))]]);
    } catch (error) {
      // The sender's answer is right without the note.
      this.logger.warn(`Webhook deliveries went unlisted: ${(error as Error).message}`);
    }
    return [];
  });

  constructor(private readonly database: DataSource) {}

  /** For a delivery that became no event. */
  note(sourceId: string, note: Note): Promise<void> {
    const createdAt = new Date().toISOString();
    return this.notes.add({ ...note, id: randomUUID(), sourceId, createdAt });
  }

  async read(
    sourceId: string,
    outcome: InboundDelivery['outcome'] | undefined,
    { limit, cursor }: { limit: number; cursor?: string },
  ): Promise<Page<InboundDelivery> | Refusal> {
    const after = readCursor(cursor, isUuid);
    if (after instanceof Refusal) return after;
    const values = [sourceId, outcome];
    const [rows, [{ total }]] = await Promise.all([
      this.database.query<Row[]>(
        `SELECT id, outcome, code, reason, event, delivery_id AS "deliveryId",
           event_id AS "eventId", created_at AS "createdAt" ${MATCHING}
         AND ($3::timestamptz IS NULL OR (created_at, id) < ($3, $4))
         ORDER BY created_at DESC, id DESC LIMIT $5`,
        [...values, after?.time, after?.id, limit + 1],
      ),
      this.database.query<[{ total: number }]>(`SELECT count(*) AS total ${MATCHING}`, values),
    ]);
    return toPage(
      rows,
      { limit, total },
      ({ createdAt, id }) => [createdAt, id],
      (row) => ({ ...row, createdAt: row.createdAt.toISOString() }),
    );
  }
}
