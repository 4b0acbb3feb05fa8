import type { Page, PageRequest, RunSummary } from '@playbus/contracts';
import { Refusal } from '@playbus/contracts';
import { inAnyCase, isUuid, readPage } from '@playbus/event-store';
import type { EntityManager, QueryRunner, SelectQueryBuilder } from 'typeorm';
import { type RunRow, toRunSummary } from './run.table';

function firstName(condition: string): string {
  return `SELECT name FROM execution.runs WHERE workspace_id = $1 AND status = 'completed'
    AND kind <> 'errand' AND ${condition} ORDER BY name LIMIT 1`;
}

/** Hops along `runs_by_name` from one name to the next, so the number of runs does not count. */
const NAMES = `WITH RECURSIVE names (name) AS (
    (${firstName('TRUE')})
    UNION ALL SELECT (${firstName('name > names.name')}) FROM names WHERE name IS NOT NULL
  )
  SELECT name, name ~ $2 AS matches FROM names WHERE name IS NOT NULL`;

const COMPLETED = "run.status = 'completed'";
const WORDS = '(run.message ~ :pattern OR run.error ~ :pattern)';
const BY_NAME = `${COMPLETED} AND run.name = ANY(:matchingNames)`;

/** Each has an index. Text is tested only in runs that did not complete, or have a message. */
const OTHER_WAYS = [
  `run.status <> 'completed' AND (run.eventId = :q OR run.name ~ :pattern OR ${WORDS})`,
  `${COMPLETED} AND (run.message IS NOT NULL OR run.error IS NOT NULL) AND ${WORDS}`,
  `${COMPLETED} AND run.name = ANY(:names)
    AND hashtext(run.eventId) = hashtext(:q) AND run.eventId = :q`,
  'run.subjectId = :q',
  'run.id = :runId',
].join(' OR ');

/** A page of those of the runs that have `q` in a text or as an id. */
export function searchRuns(
  runs: SelectQueryBuilder<RunRow>,
  q: string,
  request: PageRequest,
): Promise<Page<RunSummary> | Refusal> {
  // Between two snapshots, a run that completes would be missed or counted twice.
  return runs.dataSource.transaction('REPEATABLE READ', (manager) =>
    search(manager, runs.setQueryRunner(manager.queryRunner as QueryRunner), q, request),
  );
}

async function search(
  manager: EntityManager,
  runs: SelectQueryBuilder<RunRow>,
  q: string,
  request: PageRequest,
): Promise<Page<RunSummary> | Refusal> {
  const { workspaceId, cursor, countUpTo = Infinity } = request;
  const pattern = inAnyCase(q);
  const known = await manager.query<{ name: string; matches: boolean }[]>(NAMES, [
    workspaceId,
    pattern,
  ]);
  runs.setParameters({
    q,
    pattern,
    runId: isUuid(q) ? q : null,
    names: known.map(({ name }) => name),
    matchingNames: known.filter(({ matches }) => matches).map(({ name }) => name),
  });
  const where = (condition: string): SelectQueryBuilder<RunRow> =>
    runs.clone().andWhere(`(${condition})`);
  const matching = where(`${BY_NAME} OR ${OTHER_WAYS}`);
  const page = await readPage(matching, { ...request, countUpTo: 0 }, toRunSummary);
  if (page instanceof Refusal) return page;
  if (!cursor && !page.nextCursor)
    return { ...page, total: Math.min(page.items.length, countUpTo) };
  let total = 0;
  // Apart from the rest, the many that match by name are counted from the index alone.
  for (const part of [BY_NAME, `(${OTHER_WAYS}) AND NOT (${BY_NAME})`]) {
    if (total < countUpTo)
      total += await countRows(manager, where(part).select('1').limit(request.countUpTo));
  }
  return { ...page, total: Math.min(total, countUpTo) };
}

async function countRows(
  manager: EntityManager,
  query: SelectQueryBuilder<RunRow>,
): Promise<number> {
  const [text, values] = query.getQueryAndParameters();
  const [{ total }] = await manager.query<[{ total: number }]>(
    `SELECT count(*) AS total FROM (${text}) AS matching`,
    values,
  );
  return total;
}
