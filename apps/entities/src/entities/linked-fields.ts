// A filter reads one entity. `customer.tier` on orders that only point at a customer finds nothing.
import { invalidField, type Refusal } from '@playbus/contracts';
import { kindKey, propertyKeys, references, spellPath } from '@playbus/expressions';
import type { DataSource } from 'typeorm';
import { COLUMNS, type EntitySearch } from './select-entities';

const MAX_NAMES = 4;

/** The newest entities of a kind stand for all of them when links are looked for. */
const SAMPLE = 200;

const OF_KIND = 'FROM entities.entities WHERE workspace_id = $1 AND kind = $2';

const LINK = `WITH sample AS MATERIALIZED (
    SELECT id, properties ${OF_KIND} ORDER BY created_at DESC LIMIT ${SAMPLE}
  )
  SELECT field AS property FROM sample, unnest(ARRAY[$3, $3 || '_id', $3 || 'Id']) AS field
  WHERE EXISTS (
    SELECT FROM entities.entities WHERE workspace_id = $1 AND id = sample.properties ->> field)
  UNION ALL
  SELECT NULL FROM sample, LATERAL (
    SELECT type, target_entity_id AS other FROM entities.relations
    WHERE workspace_id = $1 AND source_entity_id = sample.id
    UNION ALL
    SELECT type, source_entity_id FROM entities.relations
    WHERE workspace_id = $1 AND target_entity_id = sample.id
    LIMIT 50
  ) AS relation
  WHERE relation.type = $3 OR EXISTS (
    SELECT FROM entities.entities WHERE workspace_id = $1 AND id = relation.other AND kind = $4)
  LIMIT 1`;

const NESTED = `SELECT ${OF_KIND} AND jsonb_typeof(properties -> $3::text) IN ('object', 'array') LIMIT 1`;

/**
 * For a search that found nothing. Refuses a path into a name that no entity of the kind has nested,
 * and that some are linked by. Today's entities say nothing of a past moment.
 */
export async function checkLinkedFields(
  database: DataSource,
  { workspaceId, kind, filter, asOf }: EntitySearch,
): Promise<Refusal | undefined> {
  if (!filter || kind === undefined || asOf !== undefined) return undefined;
  const paths = new Map(
    references(filter.tree).flatMap(({ path }) => {
      const [name, nested] = propertyKeys(path, { columns: COLUMNS, bind: String }) ?? [];
      return name === path[0] && nested !== undefined ? [[name, spellPath(path)] as const] : [];
    }),
  );
  for (const [name, path] of [...paths].slice(0, MAX_NAMES)) {
    const given = [workspaceId, kindKey(kind), name];
    const [link] = await database.query<{ property: string | null }[]>(LINK, [
      ...given,
      kindKey(name),
    ]);
    if (!link || (await database.query<unknown[]>(NESTED, given)).length > 0) continue;
    const way = link.property
      ? `Query those first, and then filter on "${link.property} IN" their ids.`
      : 'Read those with a related_entities step.';
    const message = `"${path}" reads another entity, which a filter cannot do. ${way} For a nested property, write "properties.${path}".`;
    return invalidField('filter', 'filter_through_relation', message);
  }
  return undefined;
}
