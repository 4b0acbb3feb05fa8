import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import { type InWorkspace, type RunTotals, totalRuns, type Visibility } from '@playbus/contracts';
import { DataSource } from 'typeorm';

const TOTALS = `SELECT totals.* FROM unnest($2::uuid[]) WITH ORDINALITY AS given (id, place), LATERAL (
    SELECT count(*)::integer AS "runCount",
      count(*) FILTER (WHERE status = 'completed')::integer AS "successCount",
      count(*) FILTER (WHERE status = 'failed')::integer AS "failureCount",
      max(created_at) AS "lastRunAt"
    FROM execution.runs WHERE definition_id = given.id AND workspace_id = $1
      AND kind <> 'errand' AND (private_to <> $3::uuid) IS NOT TRUE
  ) AS totals ORDER BY place`;

type Row = Omit<RunTotals, 'lastRunAt'> & { lastRunAt: Date | null };

@Controller()
export class RunTotalsController {
  constructor(private readonly database: DataSource) {}

  @Answers(totalRuns)
  async total({
    workspaceId,
    ids,
    visibleTo,
  }: InWorkspace & Visibility & { ids: string[] }): Promise<RunTotals[]> {
    const rows = await this.database.query<Row[]>(TOTALS, [workspaceId, ids, visibleTo ?? null]);
    return rows.map((row) => ({ ...row, lastRunAt: row.lastRunAt?.toISOString() ?? null }));
  }
}
