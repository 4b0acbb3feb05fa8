import { Injectable } from '@nestjs/common';
import { Upkeep } from '@playbus/service';
import { DataSource } from 'typeorm';
import type { RunRef } from '../runs/run-record';

/** Nothing for a run that has been pruned. */
const VERSION = `(SELECT max(version) FROM log.events
  WHERE stream = 'run:' || failing.id AND workspace_id = failing.workspace_id)`;

const NOTE = `INSERT INTO execution.failing_runs AS kept (id, workspace_id, version, since)
  SELECT id, workspace_id, coalesce(${VERSION}, 0), $3
  FROM unnest($1::uuid[], $2::uuid[]) AS failing (id, workspace_id) ORDER BY id
  ON CONFLICT (id) DO UPDATE SET version = excluded.version, since = excluded.since
  WHERE kept.version < excluded.version`;

/** SQL: the runs that first failed to go on before `$1`, and have logged nothing since. */
export const FAILING_RUNS = `SELECT id FROM execution.failing_runs AS failing
  WHERE since < $1 AND version = ${VERSION}`;

/** Notes the runs that were claimed in vain. Each claim pushes their time back, so none looks late. */
@Injectable()
export class FailingRuns extends Upkeep {
  constructor(private readonly database: DataSource) {
    super();
  }

  /** Waits for the attempt at each run, and then throws the first failure. */
  async watch(runs: RunRef[], attempts: Promise<unknown>[]): Promise<void> {
    const results = await Promise.allSettled(attempts);
    const failed = runs.filter((_, index) => results[index]?.status === 'rejected');
    if (failed.length === 0) return;
    const columns = [failed.map(({ id }) => id), failed.map(({ workspaceId }) => workspaceId)];
    await this.database.query(NOTE, [...columns, new Date()]);
    await Promise.all(attempts);
  }

  protected async pass(): Promise<void> {
    await this.database.query(
      `DELETE FROM execution.failing_runs AS failing WHERE version IS DISTINCT FROM ${VERSION}`,
    );
  }
}
