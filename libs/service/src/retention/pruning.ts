import type { ServiceName } from '@playbus/contracts';
import { Rebuilder } from '@playbus/event-store';
import type { DataSource, EntityManager } from 'typeorm';

const PAGE_EVENTS = 1000;
/** SQLSTATE: a serialization failure, and a deadlock. */
const COLLISIONS = ['40001', '40P01'];

export interface StreamRef {
  workspaceId: string;
  stream: string;
}

/** SQL: whether the log has a stream, in the workspace of the row `given`. */
export function hasStream(stream: string): string {
  return `EXISTS (SELECT FROM log.events AS other WHERE other.stream = ${stream}
    AND other.workspace_id = given.workspace_id AND other.version = 1 OFFSET 0)`;
}

/** SQL: whether a consumer has yet to take an event of a stream, in the workspace of `given`. */
export function isOwed(stream: string): string {
  return `(${stream}, given.workspace_id) IN (
    SELECT stream, workspace_id FROM log.events WHERE position = ANY(ARRAY(
      SELECT unnest(positions) FROM log.outbox UNION ALL SELECT position FROM log.dead_letters)))`;
}

const GIVEN = 'unnest($1::uuid[], $2::text[]) AS given(workspace_id, stream)';
const EVENTS = `log.events AS logged WHERE logged.stream = given.stream
  AND logged.workspace_id = given.workspace_id`;

function columns(streams: StreamRef[]): string[][] {
  return [streams.map(({ workspaceId }) => workspaceId), streams.map(({ stream }) => stream)];
}

/** One transaction of pruning. It sees one snapshot, and a stream goes together with its rows. */
export class Pruning {
  constructor(
    readonly manager: EntityManager,
    /** What was logged before this is old. */
    readonly before: Date,
  ) {}

  /**
   * The streams that meet a condition. In it and in `more` columns, `given` is the first event of
   * the stream, `id` what follows the stream's first colon, and `values` are from `$3` on.
   */
  select<More = unknown>(
    streams: StreamRef[],
    { where, more, values = [] }: { where: string; more?: string; values?: unknown[] },
  ): Promise<(StreamRef & { id: string } & More)[]> {
    if (streams.length === 0) return Promise.resolve([]);
    return this.manager.query(
      `SELECT workspace_id AS "workspaceId", stream, id${more ? `, ${more}` : ''} FROM (
         SELECT first.*, substr(first.stream, strpos(first.stream, ':') + 1) AS id
         FROM ${GIVEN}, LATERAL (SELECT * FROM ${EVENTS} ORDER BY version LIMIT 1) AS first OFFSET 0
       ) AS given WHERE ${where}`,
      [...columns(streams), ...values],
    );
  }

  /** Those whose events are all old, and are in neither the outbox nor the dead letters. */
  settled(streams: StreamRef[]): Promise<StreamRef[]> {
    return this.select(streams, {
      where: `NOT ${isOwed('given.stream')}
        AND NOT EXISTS (SELECT FROM ${EVENTS} AND logged.time >= $3 OFFSET 0)`,
      values: [this.before],
    });
  }

  /** Deletes the streams' events, but for those of the type `but`. */
  async drop(streams: StreamRef[], but = ''): Promise<void> {
    if (streams.length === 0) return;
    await this.manager.query(
      `DELETE FROM log.events WHERE position = ANY(ARRAY(
         SELECT position FROM ${GIVEN}, LATERAL (SELECT position FROM ${EVENTS} AND type <> $3 OFFSET 0) AS found))`,
      [...columns(streams), but],
    );
  }
}

/**
 * Runs `work` unless another replica is pruning the service, or it is being rebuilt, and resolves
 * with whether neither was so. Work that collides with a write is left for the next time.
 */
export async function prune(
  database: DataSource,
  { service, before }: { service: ServiceName; before: Date },
  work: (pruning: Pruning) => Promise<void>,
): Promise<boolean> {
  try {
    return await database.transaction('REPEATABLE READ', async (manager) => {
      const [{ taken }] = await manager.query<[{ taken: boolean }]>(
        `SELECT pg_try_advisory_xact_lock(${Rebuilder.PRUNING_LOCK}) AS taken, set_config('jit', 'off', true)`,
        [service],
      );
      if (taken) await work(new Pruning(manager, before));
      return taken;
    });
  } catch (error) {
    if (COLLISIONS.includes((error as { code?: string }).code ?? '')) return true;
    throw error;
  }
}

type Walked = StreamRef & { position: number; time: Date };

/**
 * The streams with one of the prefixes, from the start of the log up to its first event that is not
 * old. Going by position needs no index of its own, and gives imported history its full term.
 */
export async function* oldStreams(
  database: DataSource,
  prefixes: string[],
  before: Date,
): AsyncGenerator<StreamRef[]> {
  for (let after = 0; ;) {
    const page = await database.query<Walked[]>(
      `SELECT position, time, workspace_id AS "workspaceId", stream FROM log.events
       WHERE position > $1 ORDER BY position LIMIT ${PAGE_EVENTS}`,
      [after],
    );
    // An event from a clock that was far ahead must not end every walk.
    const now = new Date();
    const end = page.findIndex(({ time }) => time >= before && time <= now);
    const wanted = (end < 0 ? page : page.slice(0, end))
      .filter(({ stream }) => prefixes.some((prefix) => stream.startsWith(prefix)))
      .map(({ workspaceId, stream }) => [workspaceId + stream, { workspaceId, stream }] as const);
    yield [...new Map(wanted).values()];
    if (end >= 0 || page.length < PAGE_EVENTS) return;
    after = (page.at(-1) as Walked).position;
  }
}
