import { Injectable } from '@nestjs/common';
import { stringifyJson } from '@playbus/contracts';
import { DataSource } from 'typeorm';
import { Unreadable, Vault } from './vault';

interface RunKey {
  workspaceId: string;
  id: string;
}

type Holder = RunKey & { keptAt: Date };

const NIL = '00000000-0000-0000-0000-000000000000';

function purpose({ id }: RunKey, slot: string): string {
  return `variable:${id}:${slot}`;
}

/** The values of secure variables. Each is sealed for one slot of one run, and opens for no other. */
@Injectable()
export class RunValues {
  constructor(
    private readonly vault: Vault,
    private readonly database: DataSource,
  ) {}

  async keep(run: RunKey, slot: string, text: string): Promise<void> {
    await this.database.query(
      `INSERT INTO vault.run_values VALUES ($1, $2, $3, $4, $5)
       ON CONFLICT (workspace_id, run_id, slot) DO UPDATE SET sealed = excluded.sealed, kept_at = $5`,
      [
        run.workspaceId,
        run.id,
        slot,
        this.vault.seal(run.workspaceId, purpose(run, slot), text),
        new Date(),
      ],
    );
  }

  /** The runs that have values, a page at a time, each with when its latest was kept. */
  async *holders(): AsyncGenerator<Holder[]> {
    let last: RunKey | undefined = { workspaceId: NIL, id: NIL };
    while (last) {
      const page: Holder[] = await this.database.query(
        `SELECT workspace_id AS "workspaceId", run_id AS id, max(kept_at) AS "keptAt"
         FROM vault.run_values WHERE (workspace_id, run_id) > ($1, $2)
         GROUP BY 1, 2 ORDER BY 1, 2 LIMIT 500`,
        [last.workspaceId, last.id],
      );
      last = page.at(-1);
      if (last) yield page;
    }
  }

  /** Deletes their values, but for any that has been kept since. */
  async forget(holders: Holder[]): Promise<void> {
    await this.database.query(
      `DELETE FROM vault.run_values
       USING json_to_recordset($1) AS holder("workspaceId" uuid, id uuid, "keptAt" timestamptz)
       WHERE (workspace_id, run_id) = ("workspaceId", id)
         AND date_trunc('milliseconds', kept_at) <= "keptAt"`,
      [stringifyJson(holders)],
    );
  }

  /** Nothing, if the slot is empty or its key is lost. */
  async open(run: RunKey, slot: string): Promise<string | undefined> {
    const [row] = await this.database.query<{ sealed: string }[]>(
      'SELECT sealed FROM vault.run_values WHERE workspace_id = $1 AND run_id = $2 AND slot = $3',
      [run.workspaceId, run.id, slot],
    );
    try {
      return row && this.vault.open(run.workspaceId, purpose(run, slot), row.sealed);
    } catch (error) {
      if (error instanceof Unreadable) return undefined;
      throw error;
    }
  }
}
