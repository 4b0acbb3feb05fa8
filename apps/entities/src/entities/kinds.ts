import type { KindCount, Page, PageRequest } from '@playbus/contracts';
import { kindKey } from '@playbus/expressions';
import type { DataSource } from 'typeorm';

const MOST_COUNTED = 10_000;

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

/** The cursor is the last kind of the page before. No kind costs more than `MOST_COUNTED` rows. */
export async function readKindCounts(
  database: DataSource,
  { workspaceId, limit, cursor = '' }: PageRequest,
): Promise<Page<KindCount>> {
  const slugs = await readKinds(database, workspaceId);
  // By bytes, as the index orders them.
  const after = Buffer.from(cursor);
  const rest = slugs.filter((slug) => Buffer.from(kindKey(slug)).compare(after) > 0);
  const shown = rest.slice(0, limit);
  const rows = await database.query<{ slug: string; count: number; latest: Date }[]>(
    `SELECT slug, counted.* FROM unnest($2::text[], $3::text[]) WITH ORDINALITY AS kinds (slug, key, place),
     LATERAL (
       SELECT count(*) AS count, max(created_at) AS latest FROM (
         SELECT created_at FROM entities.entities WHERE workspace_id = $1 AND kind = key
         ORDER BY created_at DESC LIMIT ${MOST_COUNTED + 1}
       ) AS newest
     ) AS counted
     WHERE count > 0 ORDER BY place`,
    [workspaceId, shown, shown.map(kindKey)],
  );
  return {
    items: rows.map(({ slug, count, latest }) => ({
      profileSlug: slug,
      count: Math.min(count, MOST_COUNTED),
      hasMore: count > MOST_COUNTED,
      lastCreatedAt: latest.toISOString(),
    })),
    total: slugs.length,
    nextCursor: rest.length > limit ? kindKey(shown.at(-1) as string) : null,
  };
}
