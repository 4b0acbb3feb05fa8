import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import { countRuns, type InWorkspace, type StatsBucket, type Visibility } from '@playbus/contracts';
import { LoadCache } from '@playbus/service';
import { DataSource } from 'typeorm';

type Request = InWorkspace & Visibility & { edges: string[] };

/** After this, no run is still to be committed with a start in a span. */
const SETTLED_MS = 60_000;

const STARTED = `SELECT count(*)::integer FROM execution.runs
  WHERE workspace_id = $1 AND kind <> 'errand' AND created_at >= start AND created_at < stop
    AND (private_to <> $4::uuid) IS NOT TRUE`;
const FAILED = `${STARTED} AND status = 'failed'`;

/** Counts on request, since a running total would be one more write for every run. */
@Controller()
export class RunCountsController {
  private readonly settled = new LoadCache<number[]>({ max: 2000, ttl: 300_000 });

  constructor(private readonly database: DataSource) {}

  @Answers(countRuns)
  async count(request: Request): Promise<Pick<StatsBucket, 'runs' | 'failed'>[]> {
    const [started, failed] = await Promise.all([
      this.started(request),
      this.perSpan(FAILED, request),
    ]);
    // The failures may have been counted later than the runs.
    return failed.map((count, at) => ({ runs: Math.max(started[at] ?? 0, count), failed: count }));
  }

  /** Only the last minute or two are counted each time, and the rest of their span once a minute. */
  private async started(request: Request): Promise<number[]> {
    const { workspaceId, visibleTo, edges } = request;
    const settledAt = (Math.floor(Date.now() / SETTLED_MS) - 1) * SETTLED_MS;
    const past = edges.filter((edge) => Date.parse(edge) <= settledAt);
    const ahead = edges.slice(past.length);
    const cut = past.length > 0 && ahead.length > 0 ? [new Date(settledAt).toISOString()] : [];
    const kept = (settled: string[]): Promise<number[]> =>
      this.settled.get([workspaceId, visibleTo, ...settled].join(), () =>
        this.perSpan(STARTED, { ...request, edges: settled }),
      );
    const [earlier, [beforeCut = 0], later] = await Promise.all([
      kept(past),
      kept([...past.slice(-1), ...cut]),
      this.perSpan(STARTED, { ...request, edges: [...cut, ...ahead] }),
    ]);
    return [...earlier, ...later.map((count, at) => (at === 0 ? count + beforeCut : count))];
  }

  private async perSpan(
    count: string,
    { workspaceId, visibleTo, edges }: Request,
  ): Promise<number[]> {
    const rows = await this.database.query<{ count: number }[]>(
      `SELECT (${count}) AS count
       FROM unnest($2::timestamptz[], $3::timestamptz[]) AS span (start, stop) ORDER BY start`,
      [workspaceId, edges.slice(0, -1), edges.slice(1), visibleTo ?? null],
    );
    return rows.map((row) => row.count);
  }
}
