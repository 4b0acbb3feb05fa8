import type { KeyedConnection } from '../database/keyed-connection';
import { EVENT_COLUMNS, type EventRow, PUBLIC_COLUMNS, toLoggedEvent } from './event-row';
import { AFTER, PAGE_BYTES, type Scan, type ScanKey, type ScanPage } from './scan-pages';

/**
 * What a page aims at. One that would be over twice as large is not loaded. A live run waits for
 * a page at each of its hops, so larger ones would delay it.
 */
const PAGE_EVENTS = 250;
const LONGEST_STRIDE = 5000;

interface Sift extends Pick<
  Scan,
  'workspaceId' | 'since' | 'until' | 'typeRegex' | 'after' | 'withDetail'
> {
  /** The first segments of the types to load. Without it, all are. */
  subjects?: string[];
}

interface Stride extends Omit<ScanKey, 'time'> {
  time: Date;
  looked: number;
  passing: number;
  wanted: number[] | null;
  bytes: number | null;
}

const WANTED = "passes AND ($7::text[] IS NULL OR split_part(type, '.', 1) = ANY($7))";

// Only an event that is wanted has `bytes`.
const STRIDE = `SELECT max(time) AS time, (array_agg(position))[count(*)] AS position,
    count(*) AS looked, count(*) FILTER (WHERE passes) AS passing,
    to_json(array_agg(position) FILTER (WHERE bytes > 0)) AS wanted, sum(bytes) AS bytes
  FROM (
    SELECT time, position, passes, CASE WHEN ${WANTED}
      THEN pg_column_size(data) + coalesce(pg_column_size(detail), 0) END AS bytes
    FROM (SELECT *, $6::text IS NULL OR type ~ $6 AS passes ${AFTER}) AS event
    WHERE time < $4::timestamptz ORDER BY time, position LIMIT $5
  ) AS stride`;

const BY_POSITION = 'FROM log.events WHERE position = ANY($1) ORDER BY time, position';

interface SiftedPage extends ScanPage {
  passedOver: number;
}

/** A page that is found and being loaded, and how far to look for the next. */
interface Found {
  page: Promise<SiftedPage>;
  reached: ScanKey;
  length: number;
}

function aside<Result>(work: Promise<Result>): Promise<Result> {
  work.catch(() => undefined);
  return work;
}

async function find(
  connection: KeyedConnection,
  sift: Sift,
  after: ScanKey,
  length: number,
): Promise<Found | undefined> {
  const { workspaceId, until = 'infinity', typeRegex, subjects, withDetail } = sift;
  const values = [workspaceId, after.time, after.position, until, length, typeRegex, subjects];
  const [stride] = await connection.query<Stride>('sift-stride', STRIDE, values);
  if (!stride?.looked) return undefined;
  const wanted = stride.wanted ?? [];
  const fullness = Math.max(wanted.length / PAGE_EVENTS, (stride.bytes ?? 0) / PAGE_BYTES);
  const fitting = Math.min(Math.ceil(stride.looked / fullness), LONGEST_STRIDE);
  if (fullness > 2 && stride.looked > 1) return find(connection, sift, after, fitting);
  const reached = { time: stride.time.toISOString(), position: stride.position };
  const [name, columns] = withDetail ? ['sift-whole', EVENT_COLUMNS] : ['sift', PUBLIC_COLUMNS];
  const page = connection
    .query<EventRow>(name, `SELECT ${columns} ${BY_POSITION}`, [`{${wanted.join()}}`])
    .then((rows) => ({
      events: rows.map((row) => toLoggedEvent(row)),
      reached,
      passedOver: stride.passing - wanted.length,
    }));
  return { page: aside(page), reached, length: fitting };
}

/**
 * Walks through history as `scanPages` does, but only counts the events of other subjects, as
 * `passedOver`. Most of a log is what runs say of themselves, which few triggers listen to.
 */
export async function* siftPages(
  connection: KeyedConnection,
  sift: Sift,
): AsyncGenerator<SiftedPage> {
  const start = sift.after ?? { time: sift.since ?? '-infinity', position: 0 };
  for (let found = await find(connection, sift, start, PAGE_EVENTS); found;) {
    // PostgreSQL finds and loads the next page while the caller works on this one.
    const next = aside(find(connection, sift, found.reached, found.length));
    yield await found.page;
    found = await next;
  }
}
