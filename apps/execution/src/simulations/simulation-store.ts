import { Injectable } from '@nestjs/common';
import {
  DAY_MS,
  INVALID_CURSOR,
  type Page,
  type PageRequest,
  parseJson,
  type Refusal,
  type SimulationStatus,
  stringifyJson,
} from '@playbus/contracts';
import { DataSource } from 'typeorm';
import { type Course, emptyFigures } from './course';
import type { Plan } from './plan';
import type { Entry, List } from './report/lists';

export const LEASE_MS = 10_000;
const KEPT = { days: 30, perWorkspace: 50 };
const PAGE_BYTES = 4 * 1024 * 1024;

/** A simulation that this replica has taken up. */
export interface Claim {
  id: string;
  workspaceId: string;
  attempt: number;
  plan: Plan;
}

const HELD = `id = $1 AND attempt = $2 AND status = 'running'`;

/** Simulations and their lists. Each write of a replica holds only while its claim does. */
@Injectable()
export class SimulationStore {
  constructor(private readonly database: DataSource) {}

  async add(id: string, workspaceId: string, userId: string, plan: Plan): Promise<void> {
    const { variant, days, since, until, timezone, problems } = plan;
    const subject = { definition: variant.definition, days, since, until, timezone };
    const report = { ...emptyFigures(plan), comparison: null, problems };
    await this.database.query(
      `INSERT INTO execution.simulations
       VALUES ($1, $2, $3, $4, NULL, NULL, 0, 0, 0, 'running', NULL, $5, $6, $7) ON CONFLICT DO NOTHING`,
      [
        id,
        workspaceId,
        userId,
        new Date(),
        ...[subject, plan, report].map((one) => stringifyJson(one)),
      ],
    );
  }

  /** The oldest that nobody runs. What an earlier attempt has listed is dropped. */
  async claim(): Promise<Claim | undefined> {
    const [claim] = await this.database.query<Claim[]>(
      `WITH claimed AS (
         UPDATE execution.simulations SET attempt = attempt + 1, lease_until = $2 WHERE id = (
           SELECT id FROM execution.simulations
           WHERE status = 'running' AND (lease_until IS NULL OR lease_until <= $1)
           ORDER BY created_at LIMIT 1 FOR UPDATE SKIP LOCKED
         ) RETURNING id, workspace_id AS "workspaceId", attempt, plan
       ) SELECT * FROM claimed`,
      [new Date(), new Date(Date.now() + LEASE_MS)],
    );
    if (claim && claim.attempt > 1)
      await this.database.query(
        'DELETE FROM execution.simulation_entries WHERE simulation_id = $1',
        [claim.id],
      );
    return claim;
  }

  /** Renews the lease, or with `leaseMs` 0 gives it up. Says whether the claim still holds. */
  async renew({ id, attempt }: Claim, leaseMs = LEASE_MS): Promise<boolean> {
    const [, held] = await this.database.query<[unknown, number]>(
      `UPDATE execution.simulations SET lease_until = $3 WHERE ${HELD}`,
      [id, attempt, new Date(Date.now() + leaseMs)],
    );
    return held > 0;
  }

  /** In one text and not an array, whose escaping takes longer than all else. JSON has no line break. */
  async append({ id, attempt }: Claim, entries: Entry[]): Promise<void> {
    if (entries.length === 0) return;
    await this.database.query(
      `INSERT INTO execution.simulation_entries
       SELECT held.id, place, octet_length(body), list, body
       FROM (SELECT id FROM execution.simulations WHERE ${HELD} FOR SHARE) AS held,
         unnest($3::integer[], $4::text[], string_to_array($5, chr(10))) AS entry(place, list, body)`,
      [
        ...[id, attempt, entries.map(({ place }) => place), entries.map(({ list }) => list)],
        entries.map(({ body }) => body).join('\n'),
      ],
    );
  }

  /** Says whether the claim still holds. */
  async save(
    claim: Claim,
    course: Course,
    status: SimulationStatus,
    error: string | null = null,
  ): Promise<boolean> {
    const report = stringifyJson(course.report());
    const progress = status === 'completed' ? 1 : course.progress;
    await this.append(claim, course.lists.take());
    const [, held] = await this.database.query<[unknown, number]>(
      `UPDATE execution.simulations
       SET status = $3, error = $4, progress = $5, events = $6, report = $7, finished_at = $8
       WHERE ${HELD}`,
      [
        ...[claim.id, claim.attempt, status, error, progress, course.events, report],
        status === 'running' ? null : new Date(),
      ],
    );
    return held > 0;
  }

  /** Oldest first. A page of large entries ends early, and its cursor leads to the rest. */
  async page<Item>(
    id: string,
    lists: readonly List[],
    { limit, cursor = '0' }: Pick<PageRequest, 'limit' | 'cursor'>,
  ): Promise<Page<Item> | Refusal> {
    if (!/^\d{1,9}$/.test(cursor)) return INVALID_CURSOR;
    const rows = await this.database.query<{ place: number; body: string }[]>(
      `SELECT place, body FROM (
         SELECT *, sum(bytes) OVER (ORDER BY place) AS running FROM (
           SELECT entry.* FROM unnest($2::text[]) AS wanted(list), LATERAL (
             SELECT place, bytes, body FROM execution.simulation_entries
             WHERE simulation_id = $1 AND list = wanted.list AND place > $3 ORDER BY place LIMIT $4
           ) AS entry ORDER BY place LIMIT $4
         ) AS page
       ) AS page WHERE running - bytes <= ${PAGE_BYTES} ORDER BY place`,
      [id, lists, cursor, limit],
    );
    const [{ total, last }] = await this.database.query<[{ total: number; last: number }]>(
      `SELECT count(*) AS total, max(place) AS last FROM execution.simulation_entries
       WHERE simulation_id = $1 AND list = ANY($2)`,
      [id, lists],
    );
    const reached = rows.at(-1)?.place ?? last;
    const items = rows.map(({ body }) => parseJson(body) as Item);
    return { items, total, nextCursor: reached < last ? String(reached) : null };
  }

  async prune(): Promise<void> {
    await this.database.query(
      `WITH pruned AS (
         DELETE FROM execution.simulations WHERE id IN (
           SELECT id FROM (
             SELECT id, created_at,
               row_number() OVER (PARTITION BY workspace_id ORDER BY created_at DESC) AS age
             FROM execution.simulations WHERE status <> 'running'
           ) AS ended WHERE created_at < $1 OR age > ${KEPT.perWorkspace}
         ) RETURNING id
       ) DELETE FROM execution.simulation_entries WHERE simulation_id = ANY(ARRAY(SELECT id FROM pruned))`,
      [new Date(Date.now() - KEPT.days * DAY_MS)],
    );
  }
}
