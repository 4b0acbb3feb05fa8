import type { LoggedEvent } from '@playbus/contracts';
import type { DataSource } from 'typeorm';
import { type EventRow, PUBLIC_COLUMNS, toLoggedEvent } from './event-row';
import { type EventFilter, liveCondition, MATCHING, matchingValues } from './event-filter';

const PAGE = 200;

/** The events that users may see and that are committed by now, oldest first, a page at a time. */
export async function* scanEvents(
  database: DataSource,
  filter: EventFilter,
): AsyncGenerator<LoggedEvent> {
  let rows: EventRow[] = [];
  do {
    const last = rows.at(-1);
    rows = await database.query<EventRow[]>(
      `SELECT ${PUBLIC_COLUMNS} ${MATCHING} ${liveCondition(filter)}
       AND ($7::timestamptz IS NULL OR (time, position) > ($7, $8))
       ORDER BY time, position LIMIT ${PAGE}`,
      [...matchingValues(filter), last?.time, last?.position],
    );
    for (const row of rows) yield toLoggedEvent(row);
  } while (rows.length === PAGE);
}
