import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import { findNeededEvents, type InWorkspace } from '@playbus/contracts';
import { DataSource } from 'typeorm';

@Controller()
export class NeededEventsController {
  constructor(private readonly database: DataSource) {}

  /** Leaving out the completed runs lets it use the index on status, since none is on the event. */
  @Answers(findNeededEvents)
  async find({ workspaceId, eventIds }: InWorkspace & { eventIds: string[] }): Promise<string[]> {
    const rows = await this.database.query<{ id: string }[]>(
      `SELECT DISTINCT event_id AS id FROM execution.runs
       WHERE workspace_id = $1 AND status <> 'completed' AND event_id = ANY($2)`,
      [workspaceId, eventIds],
    );
    return rows.map(({ id }) => id);
  }
}
