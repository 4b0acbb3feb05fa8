import type { DataSource } from 'typeorm';
import type { Cursor } from '../database/paging';
import { type EventFilter, waysToSubject } from './event-filter';
import { BLOCK, TRAITS } from './tallies';

/** Up to this many events are sooner read than looked up in the tallies. */
const FEW = 5000;
const MOST_TYPES = 1000;
const NEWEST_FIRST = 'ORDER BY time DESC, position DESC';

export interface Search extends Omit<EventFilter, 'liveOnly'> {
  /** SQL on `type`, `actor`, `outside` and a proposal's `owner_id`. `bind` gives placeholders. */
  where?(bind: (value: unknown) => string): string;
}

export interface Found {
  /** Its position. */
  id: number;
  createdAt: Date;
}

/** Writes one statement, and collects its values. */
class Statement {
  readonly values: unknown[] = [];
  private readonly workspace: string;
  private readonly since: string;
  private readonly until: string;
  /** Of an event. */
  private readonly inPeriod: string;

  readonly bind = (value: unknown): string => `$${this.values.push(value)}`;

  constructor(
    private readonly search: Search,
    after?: Cursor,
  ) {
    const { workspaceId, since = '-infinity', until = 'infinity' } = search;
    this.workspace = `workspace_id = ${this.bind(workspaceId)}`;
    this.since = `${this.bind(since)}::timestamptz`;
    this.until = `${this.bind(until)}::timestamptz`;
    this.inPeriod = `time >= ${this.since} AND time < ${this.until}`;
    if (!after) return;
    const time = `${this.bind(after.time)}::timestamptz`;
    this.inPeriod += ` AND time <= ${time} AND (time, position) < (${time}, ${this.bind(after.id)})`;
    this.until = `least(${this.until}, ${time})`;
  }

  /** The subject's or the workspace's events in the period, to put after FROM. */
  candidates(order = ''): string {
    const { subjectId } = this.search;
    const ways = subjectId === undefined ? ['TRUE'] : waysToSubject(this.bind(subjectId));
    const selects = ways.map((way) => `(${this.eventsIn('log.events')} AND ${way} ${order})`);
    return `(${selects.join(' UNION ALL ')}) AS event`;
  }

  /** The events in the period between the `first` and `last` positions of each span. */
  inSpans(spans: string): string {
    const span = `(SELECT * FROM log.events WHERE position BETWEEN first AND last OFFSET 0) AS stored`;
    return `(${spans}) AS span, LATERAL (${this.eventsIn(span)}) AS event`;
  }

  /**
   * `blocks` has the matches of each block that is tallied and touches the period, and says whether
   * they are all `within` it. `unknown` has the spans for which only the log can tell.
   */
  tallies(condition: string): string {
    return `stale AS (SELECT DISTINCT block FROM log.stale_blocks, log.tallied WHERE block < blocks),
      unknown AS (
        SELECT block * ${BLOCK} AS first, (block + 1) * ${BLOCK} - 1 AS last FROM stale
        UNION ALL SELECT blocks * ${BLOCK}, ${Number.MAX_SAFE_INTEGER} FROM log.tallied
      ), blocks AS MATERIALIZED (
        SELECT min(first) AS first, max(last) AS last, min(earliest) AS earliest, max(latest) AS latest,
          sum(events) AS events, min(earliest) >= ${this.since} AND max(latest) < ${this.until} AS within
        FROM log.tallies
        WHERE ${this.workspace} AND latest >= ${this.since} AND earliest <= ${this.until}
          AND ${condition} AND block NOT IN (SELECT block FROM stale)
        GROUP BY block
      )`;
  }

  private eventsIn(source: string): string {
    return `SELECT position, time, type, actor, ${TRAITS} FROM ${source}
      WHERE ${this.workspace} AND data IS NOT NULL AND ${this.inPeriod}`;
  }
}

/** Counts and finds the events that users may see. Among many, it goes by the tallies. */
export class EventSearch {
  private constructor(
    private readonly database: DataSource,
    private readonly search: Search,
    private readonly isWide: boolean,
    /** Which of the usual types the pattern matches, so that it is not tested once a row. */
    private readonly types: { type: string; matches: boolean }[],
  ) {}

  static async plan(database: DataSource, search: Search): Promise<EventSearch> {
    const { workspaceId, subjectId, typeRegex } = search;
    const probe = new Statement(search);
    const [beyondFew, types] = await Promise.all([
      subjectId === undefined
        ? database.query<unknown[]>(
            `SELECT FROM ${probe.candidates()} ${NEWEST_FIRST} OFFSET ${FEW} LIMIT 1`,
            probe.values,
          )
        : [],
      typeRegex
        ? database.query<EventSearch['types']>(
            `SELECT type, type ~ $2 AS matches FROM (
               SELECT DISTINCT type FROM log.tallies WHERE workspace_id = $1 LIMIT ${MOST_TYPES}
             ) AS known`,
            [workspaceId, typeRegex],
          )
        : [],
    ]);
    return new EventSearch(database, search, beyondFew.length > 0, types);
  }

  async count(upTo?: number): Promise<number> {
    const statement = new Statement(this.search);
    const condition = this.condition(statement);
    const counted = (events: string): string => `(SELECT count(*) FROM (
      SELECT FROM ${events} WHERE ${condition} LIMIT ${upTo ? statement.bind(upTo) : 'ALL'}) AS matching)`;
    const edges = 'SELECT first, last FROM blocks WHERE NOT within UNION ALL TABLE unknown';
    const [{ total }] = await this.database.query<[{ total: number }]>(
      this.isWide
        ? `WITH ${statement.tallies(condition)}
           SELECT coalesce(sum(events), 0)::bigint + ${counted(statement.inSpans(edges))} AS total
           FROM blocks WHERE within`
        : `SELECT ${counted(statement.candidates())} AS total`,
      statement.values,
    );
    return upTo ? Math.min(total, upTo) : total;
  }

  /** The newest matches that are older than `after`. */
  async newest(limit: number, after?: Cursor): Promise<Found[]> {
    const reach = this.isWide ? FEW : 'ALL';
    const near = await this.find(limit, after, (statement) => {
      return `(SELECT * FROM ${statement.candidates(NEWEST_FIRST)} ${NEWEST_FIRST} LIMIT ${reach}) AS event`;
    });
    if (!this.isWide || near.length === limit) return near;
    // Going back, blocks add up to a page at some time. One that ends before that time has none of it.
    return this.find(limit, after, (statement, condition) =>
      statement.inSpans(`WITH ${statement.tallies(condition)}
        SELECT first, last FROM blocks WHERE latest >= (
          SELECT coalesce(max(earliest), '-infinity') FROM (
            SELECT earliest, sum(events) OVER (ORDER BY earliest DESC) AS newer FROM blocks WHERE within
          ) AS running WHERE newer >= ${statement.bind(limit)}
        ) UNION ALL TABLE unknown`),
    );
  }

  private find(
    limit: number,
    after: Cursor | undefined,
    events: (statement: Statement, condition: string) => string,
  ): Promise<Found[]> {
    const statement = new Statement(this.search, after);
    const condition = this.condition(statement);
    return this.database.query(
      `SELECT position AS id, time AS "createdAt" FROM ${events(statement, condition)}
       WHERE ${condition} ${NEWEST_FIRST} LIMIT ${statement.bind(limit)}`,
      statement.values,
    );
  }

  /** It holds for a tally if and only if it holds for the tally's events. */
  private condition({ bind }: Statement): string {
    const { typeRegex, visibleTo, where } = this.search;
    const conditions = [where?.(bind) ?? 'TRUE'];
    if (typeRegex) {
      const [matching, others] = [true, false].map((wanted) =>
        bind(this.types.filter(({ matches }) => matches === wanted).map(({ type }) => type)),
      );
      conditions.push(`CASE WHEN type = ANY(${others}) THEN FALSE
        WHEN type = ANY(${matching}) THEN TRUE ELSE type ~ ${bind(typeRegex)} END`);
    }
    if (visibleTo) conditions.push(`(actor->>'privateTo' <> ${bind(visibleTo)}) IS NOT TRUE`);
    return `(${conditions.join(') AND (')})`;
  }
}
