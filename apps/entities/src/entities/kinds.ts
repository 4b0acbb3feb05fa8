import type { DataSource } from 'typeorm';

/** Hops through the index from one kind to the next, so the number of entities does not count. */
export async function readKinds(database: DataSource, workspaceId: string): Promise<string[]> {
  const firstAfter = (kind: string): string => `
    SELECT kind, profile_slug FROM entities.entities
    WHERE workspace_id = $1 AND kind > ${kind} ORDER BY kind, created_at LIMIT 1`;
  const rows = await database.query<{ slug: string }[]>(
    `WITH RECURSIVE kinds AS (
       (${firstAfter("''")})
       UNION ALL
       SELECT next.* FROM kinds, LATERAL (${firstAfter('kinds.kind')}) AS next
     )
     SELECT profile_slug AS slug FROM kinds`,
    [workspaceId],
  );
  return rows.map(({ slug }) => slug);
}
