import type { DataSource } from 'typeorm';
import { DEFAULT_WORKSPACE_ID } from '../ids';

/** Every workspace, by the stream that begins it, and `default` even before it is logged. */
export async function workspaceIds(database: DataSource): Promise<Set<string>> {
  const rows = await database.query<{ id: string }[]>(
    `SELECT workspace_id AS id FROM log.events WHERE stream LIKE 'workspace:%' AND version = 1`,
  );
  return new Set([DEFAULT_WORKSPACE_ID, ...rows.map(({ id }) => id)]);
}
