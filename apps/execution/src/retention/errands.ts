import { isFinished, RUN_STATUSES } from '@playbus/contracts';
import type { EntityManager } from 'typeorm';

/** The runs whose approved drafts are being sent, or wait for another attempt. */
export async function runsWithErrands(manager: EntityManager): Promise<Set<string>> {
  const rows = await manager.query<{ id: string }[]>(
    `SELECT (SELECT detail #>> '{header,errand,cause,runId}' FROM log.events
       WHERE stream = 'run:' || run.id AND workspace_id = run.workspace_id AND version = 1) AS id
     FROM execution.runs AS run
     WHERE status = ANY($1) AND kind = 'errand'`,
    [RUN_STATUSES.filter((status) => !isFinished(status))],
  );
  return new Set(rows.map(({ id }) => id));
}
