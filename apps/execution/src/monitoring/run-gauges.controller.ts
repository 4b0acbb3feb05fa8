import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import { findOverdueRuns, isFinished, type OverdueRuns, RUN_STATUSES } from '@playbus/contracts';
import { readAtScrape } from '@playbus/telemetry';
import { DataSource } from 'typeorm';
import { FAILING_RUNS } from './failing-runs';

const GAUGES = {
  playbus_runs: { label: 'status', help: 'Runs that have not finished.' },
  playbus_runs_held: { help: 'Runs that wait for a place to make their calls.' },
  playbus_runs_overdue: { help: 'Runs that should have gone on over a minute ago.' },
};

const UNFINISHED = RUN_STATUSES.filter((status) => !isFinished(status));

/** Hops along `runs_by_status` from one workspace to the next, so it reads no finished run. */
const COUNT_UNFINISHED = `
  WITH RECURSIVE workspaces (id) AS (
    (SELECT workspace_id FROM execution.runs WHERE status <> 'completed' ORDER BY 1 LIMIT 1)
    UNION ALL SELECT (
      SELECT workspace_id FROM execution.runs
      WHERE status <> 'completed' AND workspace_id > workspaces.id ORDER BY 1 LIMIT 1
    ) FROM workspaces WHERE id IS NOT NULL
  )
  SELECT ${UNFINISHED.map(
    (status) => `coalesce(sum((
      SELECT count(*) FROM execution.runs WHERE workspace_id = workspaces.id AND status = '${status}'
    )), 0)::bigint AS ${status}`,
  ).join()}
  FROM workspaces WHERE id IS NOT NULL`;

const OVERDUE = `SELECT id FROM execution.runs WHERE wake_at < $1 OR lease_until < $1
  UNION ${FAILING_RUNS}`;

@Controller()
export class RunGaugesController {
  constructor(private readonly database: DataSource) {
    readAtScrape('runs', GAUGES, async () => {
      const [counts] = await database.query<[Record<string, number>]>(COUNT_UNFINISHED);
      const [held] = await database.query<[{ count: number }]>(
        'SELECT count(*) FROM execution.held_runs',
      );
      const overdue = await this.overdue();
      return {
        playbus_runs: counts,
        playbus_runs_held: held.count,
        playbus_runs_overdue: overdue.count,
      };
    });
  }

  @Answers(findOverdueRuns)
  async overdue(): Promise<OverdueRuns> {
    const [overdue] = await this.database.query<[OverdueRuns]>(
      `WITH overdue AS MATERIALIZED (${OVERDUE})
       SELECT count(*), ARRAY(SELECT id::text FROM overdue LIMIT 3) AS ids FROM overdue`,
      [new Date(Date.now() - 60_000)],
    );
    return overdue;
  }
}
