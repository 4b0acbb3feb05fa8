import {
  type EventView,
  type InWorkspace,
  type Page,
  type PageRequest,
  Refusal,
  type Visibility,
} from '@playbus/contracts';
import type { DataSource } from 'typeorm';
import { fillPage, readCursor, toPage } from '../database/paging';
import { type EventRow, PUBLIC_COLUMNS, toEventView, toLoggedEvent } from './event-row';

export interface EventFilter extends InWorkspace, Visibility {
  /** A PostgreSQL regular expression for the type. */
  typeRegex?: string;
  subjectId?: string;
  /** Inclusive. */
  since?: string;
  /** Exclusive. */
  until?: string;
  /** Leaves out imported history. */
  liveOnly?: boolean;
}

// The statement is planned with its values, so a condition that is not asked for costs nothing.
export const MATCHING = `FROM log.events WHERE workspace_id = $1 AND data IS NOT NULL
  AND ($2::text IS NULL OR type ~ $2) AND ($3::text IS NULL OR subject_id = $3)
  AND ($4::timestamptz IS NULL OR time >= $4) AND ($5::timestamptz IS NULL OR time < $5)
  AND ($6::text IS NULL OR coalesce(actor->>'privateTo', $6) = $6)`;

export function liveCondition({ liveOnly }: EventFilter): string {
  return liveOnly ? "AND actor->>'imported' IS NULL" : '';
}

export function matchingValues(filter: EventFilter): unknown[] {
  const { workspaceId, typeRegex, subjectId, since, until, visibleTo } = filter;
  return [workspaceId, typeRegex, subjectId, since, until, visibleTo];
}

interface Count {
  total: number;
  /** Those that the pattern matches, if all are known. */
  types?: string[];
}

/** Counts by type, so that the pattern is tested once a type and not once a row. */
async function count(database: DataSource, filter: EventFilter, newest?: number): Promise<Count> {
  const { typeRegex } = filter;
  const counts = await database.query<{ type: string; events: number }[]>(
    `SELECT * FROM (
       SELECT type, count(*) AS events
       FROM (SELECT type ${MATCHING} ${newest ? `ORDER BY time DESC LIMIT ${newest}` : ''}) AS seen
       GROUP BY type OFFSET 0
     ) AS counts WHERE $7::text IS NULL OR type ~ $7`,
    [...matchingValues({ ...filter, typeRegex: undefined }), typeRegex],
  );
  return {
    total: counts.reduce((sum, { events }) => sum + events, 0),
    types: typeRegex ? counts.map(({ type }) => type) : undefined,
  };
}

/** Stops at `upTo` if so many match among the newest events. A rare type is counted in full. */
async function countAtMost(
  database: DataSource,
  filter: EventFilter,
  upTo?: number,
): Promise<Count> {
  if (!upTo) return count(database, filter);
  const { total } = await count(database, filter, filter.typeRegex ? upTo * 10 : upTo);
  return total >= upTo ? { total: upTo } : count(database, filter);
}

/** The events that users may see, newest first. */
export async function listEvents(
  database: DataSource,
  { limit, cursor, countUpTo, ...filter }: EventFilter & PageRequest,
  maxBytes: number,
): Promise<Page<EventView> | Refusal> {
  const after = readCursor(cursor, (position) => /^\d{1,15}$/.test(position));
  if (after instanceof Refusal) return after;
  const { total, types } = await countAtMost(database, filter, countUpTo);
  const values = matchingValues(types ? { ...filter, typeRegex: undefined } : filter);
  const rows = await database.query<{ id: number; createdAt: Date }[]>(
    `SELECT position AS id, time AS "createdAt" ${MATCHING} AND ($10::text[] IS NULL OR type = ANY($10))
     AND ($7::timestamptz IS NULL OR (time, position) < ($7, $8))
     ORDER BY time DESC, position DESC LIMIT $9`,
    [...values, after?.time, after?.id, total > 0 ? limit + 1 : 0, types],
  );
  const page = toPage(
    rows,
    { limit, total },
    ({ createdAt, id }) => [createdAt, id],
    (row) => row,
  );
  return fillPage(page, maxBytes, async (some) => {
    const events = await database.query<EventRow[]>(
      `SELECT ${PUBLIC_COLUMNS} FROM log.events WHERE position = ANY($1)
       ORDER BY time DESC, position DESC`,
      [some.map(({ id }) => id)],
    );
    return events.map((row) => toEventView(toLoggedEvent(row)));
  });
}
