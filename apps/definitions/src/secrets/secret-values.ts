import { Injectable } from '@nestjs/common';
import type { SealedSecret } from '@playbus/contracts';
import { DataSource } from 'typeorm';
import { SecretRow } from './secret.table';

/**
 * The sealed values, kept beside the log so that they can be erased. A value is stored before the
 * event that refers to it, and counts only once that is committed.
 */
@Injectable()
export class SecretValues {
  constructor(private readonly database: DataSource) {}

  /** `version` is that of the event to come. */
  async offer(secretId: string, id: string, version: number, sealed: string): Promise<void> {
    await this.database.query(
      `INSERT INTO definitions.secret_values AS kept VALUES ($1, $2, $3, $4)
       ON CONFLICT (secret_id, id) DO UPDATE SET version = greatest(kept.version, $3)`,
      [secretId, id, version, sealed],
    );
  }

  /** Erases the values that the event of this version has replaced or beaten. */
  async erase(secretId: string, version: number, keptIds: string[]): Promise<void> {
    await this.database.query(
      `DELETE FROM definitions.secret_values
       WHERE secret_id = $1 AND version <= $2 AND id <> ALL($3)`,
      [secretId, version, keptIds],
    );
  }

  held(secretId: string, ids: string[]): Promise<{ id: string; sealed: string }[]> {
    return this.database.query(
      'SELECT id, sealed FROM definitions.secret_values WHERE secret_id = $1 AND id = ANY($2)',
      [secretId, ids],
    );
  }

  async names(workspaceId: string): Promise<string[]> {
    const rows = await this.database.getRepository(SecretRow).findBy({ workspaceId });
    return rows.map(({ name }) => name);
  }

  read(workspaceId: string, names: string[]): Promise<SealedSecret[]> {
    return this.database.query(
      `SELECT name, hosts, sealed FROM definitions.secrets secret
       JOIN definitions.secret_values kept ON (kept.secret_id, kept.id) = (secret.id, value_id)
       WHERE workspace_id = $1 AND name = ANY($2)`,
      [workspaceId, names],
    );
  }
}
