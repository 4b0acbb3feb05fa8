import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import { findNeededRuns } from '@playbus/contracts';
import { DataSource } from 'typeorm';
import { ACTION_STREAM, CHANGED } from '../actions/action';

const ofAction = (alias: string): string =>
  `FROM log.events WHERE stream = '${ACTION_STREAM}' || ${alias}.id AND workspace_id = ${alias}.workspace_id`;

/** A launch that is proposed has the id that its run will get. */
const PROPOSING = `SELECT DISTINCT wanted.id FROM unnest($1::uuid[]) AS wanted(id), LATERAL (
    SELECT * FROM governance.proposals WHERE run_id = wanted.id
    UNION ALL SELECT * FROM governance.proposals
    WHERE id = wanted.id AND workspace_id = ANY(ARRAY(SELECT id FROM governance.workspaces))
  ) AS proposal
  WHERE status = 'pending' OR (status = 'approved' AND NOT waits AND NOT EXISTS (
    SELECT ${ofAction('proposal')} AND type = '${CHANGED}'
      AND detail #> '{progress,performedAt}' IS NOT NULL))`;

/** An undo window opens with the action's last event at the latest. */
const RECENT = `SELECT DISTINCT run_id AS id FROM governance.actions AS entry,
    LATERAL (SELECT max(time) AS time ${ofAction('entry')}) AS last
  WHERE run_id = ANY($1) AND (last.time >= $2 OR extract(epoch FROM $3::timestamptz - last.time) * 1000
    < (SELECT (detail ->> 'undoWindowMs')::float8 ${ofAction('entry')} AND version = 1))`;

@Controller()
export class NeededRunsController {
  constructor(private readonly database: DataSource) {}

  @Answers(findNeededRuns)
  async find({ runIds, since }: { runIds: string[]; since?: string }): Promise<string[]> {
    const rows = await (since
      ? this.database.query<{ id: string }[]>(`${PROPOSING} UNION ${RECENT}`, [
          runIds,
          since,
          new Date(),
        ])
      : this.database.query<{ id: string }[]>(PROPOSING, [runIds]));
    return rows.map(({ id }) => id);
  }
}
