import type { LoggedEvent } from '@playbus/contracts';
import type { KeyedConnection } from '../database/keyed-connection';
import { EVENT_COLUMNS, type EventRow, PUBLIC_COLUMNS, toLoggedEvent } from './event-row';
import type { EventFilter } from './event-filter';

/** How many events one page looks through, whether or not they pass the filter. */
const STRIDE = 250;
/** As stored, which may be compressed. A page ends with the event that passes this. */
export const PAGE_BYTES = 512 * 1024;

/** A place in the order of time. */
export interface ScanKey {
  time: string;
  position: number;
}

export interface Scan extends EventFilter {
  /** Goes on from the `reached` of an earlier page. */
  after?: ScanKey;
  /** For an entity's event, the detail is the whole entity before and after. */
  withDetail?: boolean;
  /** For a caller that may need only a few events. Each further page of a walk is twice as long. */
  stride?: number;
}

export interface ScanPage {
  /** May be empty where the filter leaves nothing. */
  events: LoggedEvent[];
  reached: ScanKey;
}

// `time >=` is what bounds the walk through the index.
export const AFTER = `FROM log.events WHERE workspace_id = $1 AND data IS NOT NULL
  AND time >= $2::timestamptz AND (time, position) > ($2::timestamptz, $3::bigint)`;

const PAGE_END = `SELECT time, position FROM (
    SELECT time, position,
      sum(bytes) OVER (ORDER BY time, position ROWS UNBOUNDED PRECEDING) - bytes AS earlier
    FROM (
      SELECT time, position, pg_column_size(data) + coalesce(pg_column_size(detail), 0) AS bytes
      ${AFTER} AND time < $4::timestamptz ORDER BY time, position LIMIT $5
    ) AS stride
  ) AS weighed WHERE earlier < ${PAGE_BYTES} ORDER BY time DESC, position DESC LIMIT 1`;

const PAGE = `${AFTER}
  AND time <= $4::timestamptz AND (time, position) <= ($4::timestamptz, $5::bigint)
  AND ($6::text IS NULL OR type ~ $6) AND ($7::text IS NULL OR subject_id = $7)
  AND ($8::text IS NULL OR coalesce(actor->>'privateTo', $8) = $8)
  AND (NOT $9::boolean OR actor->>'imported' IS NULL)
  ORDER BY time, position LIMIT ${STRIDE}`;

/**
 * The next page of the events that users may see, oldest first; nothing at the end. It costs the
 * same however large the log is and however little passes the filter, and needs no statistics.
 */
export async function scanPage(
  connection: KeyedConnection,
  { workspaceId, since = '-infinity', until = 'infinity', after, withDetail, ...filter }: Scan,
): Promise<ScanPage | undefined> {
  const { typeRegex, subjectId, visibleTo, liveOnly = false, stride = STRIDE } = filter;
  const start = [workspaceId, after?.time ?? since, after?.position ?? 0];
  const [end] = await connection.query<EventRow>('scan-end', PAGE_END, [
    ...start,
    until,
    Math.min(stride, STRIDE),
  ]);
  if (!end) return undefined;
  const reached = { time: end.time.toISOString(), position: end.position };
  const [name, columns] = withDetail ? ['scan-whole', EVENT_COLUMNS] : ['scan', PUBLIC_COLUMNS];
  const values = [
    ...start,
    reached.time,
    reached.position,
    typeRegex,
    subjectId,
    visibleTo,
    liveOnly,
  ];
  const rows = await connection.query<EventRow>(name, `SELECT ${columns} ${PAGE}`, values);
  return { events: rows.map((row) => toLoggedEvent(row)), reached };
}

/** Every page, for a long walk through history. */
export async function* scanPages(
  connection: KeyedConnection,
  scan: Scan,
): AsyncGenerator<ScanPage> {
  let { stride = STRIDE } = scan;
  for (let page = await scanPage(connection, scan); page;) {
    // PostgreSQL finds the next page while the caller works on this one.
    const next = scanPage(connection, { ...scan, after: page.reached, stride: (stride *= 2) });
    next.catch(() => undefined);
    yield page;
    page = await next;
  }
}
