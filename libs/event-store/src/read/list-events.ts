import { type EventView, type Page, type PageRequest, Refusal } from '@playbus/contracts';
import type { DataSource } from 'typeorm';
import { fillPage, readCursor, toPage } from '../database/paging';
import { type EventRow, PUBLIC_COLUMNS, toEventView, toLoggedEvent } from './event-row';
import { EventSearch, type Found, type Search } from './event-search';

/** A page of the positions of events that users may see, newest first. */
export async function findEvents(
  database: DataSource,
  { limit, cursor, countUpTo, ...wanted }: Search & PageRequest,
): Promise<Page<Found> | Refusal> {
  const after = readCursor(cursor, (position) => /^\d{1,15}$/.test(position));
  if (after instanceof Refusal) return after;
  const search = await EventSearch.plan(database, wanted);
  const rows = await search.newest(limit + 1, after);
  const total = !after && rows.length <= limit ? rows.length : await search.count(countUpTo);
  return toPage(
    rows,
    { limit, total: Math.min(total, countUpTo || total) },
    ({ createdAt, id }) => [createdAt, id],
    (row) => row,
  );
}

export async function listEvents(
  database: DataSource,
  request: Search & PageRequest,
  maxBytes: number,
): Promise<Page<EventView> | Refusal> {
  return fillPage(await findEvents(database, request), maxBytes, async (some) => {
    const events = await database.query<EventRow[]>(
      `SELECT ${PUBLIC_COLUMNS} FROM log.events WHERE position = ANY($1) AND data IS NOT NULL
       ORDER BY time DESC, position DESC`,
      [some.map(({ id }) => id)],
    );
    return events.map((row) => toEventView(toLoggedEvent(row)));
  });
}
