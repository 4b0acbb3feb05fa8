import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { Unreadable, Vault } from './vault';

interface RunKey {
  workspaceId: string;
  id: string;
}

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
      `INSERT INTO vault.run_values VALUES ($1, $2, $3, $4)
       ON CONFLICT (workspace_id, run_id, slot) DO UPDATE SET sealed = excluded.sealed`,
      [run.workspaceId, run.id, slot, this.vault.seal(run.workspaceId, purpose(run, slot), text)],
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
