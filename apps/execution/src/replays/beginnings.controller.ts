import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import { type Beginning, type InWorkspace, readBeginnings } from '@playbus/contracts';
import { EventLog, KeyedConnection } from '@playbus/event-store';
import { type RunDetail, runStream } from '../runs/run-record';

/**
 * For each id a letter: no row, ended with no step done, or anything else. It looks up by id alone,
 * or a plan made on a small table could walk the workspace's index for each.
 */
const STANDINGS = `SELECT string_agg(coalesce((
    SELECT CASE WHEN workspace_id <> $1 THEN 'a' WHEN status IN ('skipped', 'failed', 'blocked_by_policy')
      AND steps_completed + steps_failed = 0 THEN 'e' ELSE 'b' END
    FROM execution.runs WHERE id = wanted.id
  ), 'a'), '' ORDER BY place) AS letters
  FROM unnest($2::uuid[]) WITH ORDINALITY AS wanted(id, place)`;

/** Tells a replay which runs never happened. */
@Controller()
export class BeginningsController {
  constructor(
    private readonly connection: KeyedConnection,
    private readonly log: EventLog,
  ) {}

  @Answers(readBeginnings)
  async read({ workspaceId, runIds }: InWorkspace & { runIds: string[] }): Promise<Beginning[]> {
    const [row] = await this.connection.query<{ letters: string | null }>(
      'run-beginnings',
      STANDINGS,
      [workspaceId, `{${runIds.join()}}`],
    );
    return Promise.all(
      runIds.map((id, index) => {
        const letter = row?.letters?.[index];
        if (letter === 'e') return this.ofEmptyRun(workspaceId, id);
        return letter === 'a' ? 'absent' : 'began';
      }),
    );
  }

  /** A flow that was stopped in its first step did begin, and Retry is the way to go on with it. */
  private async ofEmptyRun(workspaceId: string, id: string): Promise<Beginning> {
    const logged = await this.log.read<RunDetail | null>(workspaceId, runStream(id));
    const header = logged.findLast(({ detail }) => detail?.header)?.detail?.header;
    return header?.flowless && header.flowless.status !== 'waiting' ? 'refused' : 'began';
  }
}
