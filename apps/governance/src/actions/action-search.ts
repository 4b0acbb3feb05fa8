import { type Page, type PageRequest, Refusal, stringifyJson } from '@playbus/contracts';
import { inAnyCase, isUuid, readCursor, readPage, toCursor, toPage } from '@playbus/event-store';
import type { SelectQueryBuilder } from 'typeorm';
import { ACTION_STREAM, CHANGED, JUDGED } from './action';
import type { ActionRow } from './action.table';

/** How many actions one request looks up in the log for a text, or samples for a filter. */
const STRETCH = 5000;
/** Up to this many matches are sooner sorted than found by a walk from the newest action. */
const FEW = 10_000;

type Query = SelectQueryBuilder<ActionRow>;
export type ActionKey = Pick<ActionRow, 'id' | 'createdAt'>;

// The whole detail is tested first, which saves parsing it four times for most actions.
const MENTIONING = `SELECT id FROM unnest($2::uuid[]) WITH ORDINALITY AS entry (id, place)
  WHERE EXISTS (
    SELECT FROM log.events
    WHERE stream = '${ACTION_STREAM}' || entry.id AND workspace_id = $1
      AND type IN ('${JUDGED}', '${CHANGED}')
      AND CASE WHEN detail::text ~ $3 THEN concat(detail -> 'args', detail #> '{verdict,reason}',
        detail #> '{progress,error}', detail #> '{progress,decision}') ~ $3 END
    OFFSET 0
  ) ORDER BY place LIMIT $4`;

function keys(query: Query): Query {
  return query.clone().select('entry.id', 'id').addSelect('entry.createdAt', 'createdAt');
}

function newestKeys(query: Query, after?: ActionKey): Query {
  const newest = keys(query).orderBy('entry.createdAt', 'DESC').addOrderBy('entry.id', 'DESC');
  return after ? newest.andWhere('(entry.createdAt, entry.id) < (:createdAt, :id)', after) : newest;
}

function newestFirst(left: ActionKey, right: ActionKey): number {
  const byId = Number(left.id < right.id) - Number(left.id > right.id);
  return right.createdAt.getTime() - left.createdAt.getTime() || byId;
}

function readAfter({ cursor }: PageRequest): ActionKey | Refusal | undefined {
  const after = readCursor(cursor, isUuid);
  if (!after || after instanceof Refusal) return after;
  return { id: after.id.toLowerCase(), createdAt: new Date(after.time) };
}

function pageOf(
  matches: ActionKey[],
  { limit, countUpTo = Infinity }: PageRequest,
  after?: ActionKey,
): Page<ActionKey> {
  return toPage(
    matches.filter((key) => !after || newestFirst(after, key) < 0).sort(newestFirst),
    { limit, total: Math.min(matches.length, countUpTo) },
    ({ createdAt, id }) => [createdAt, id],
    (key) => key,
  );
}

/**
 * A page of those of `matching` that have `text` in their arguments or reason. An index on that
 * would be written with every action, so a long log is searched one stretch a request.
 */
export async function searchActions(
  matching: Query,
  text: string,
  request: PageRequest,
): Promise<Page<ActionKey> | Refusal> {
  const after = readAfter(request);
  if (after instanceof Refusal) return after;
  const { workspaceId, limit, countUpTo } = request;
  const read = (from?: ActionKey): Promise<ActionKey[]> =>
    newestKeys(matching, from)
      .limit(STRETCH + 1)
      .getRawMany();
  const newest = await read();
  const isLong = newest.length > STRETCH;
  const ahead = isLong && after ? await read(after) : newest;
  const stretch = ahead.slice(0, STRETCH);
  const found = await matching.dataSource.query<{ id: string }[]>(MENTIONING, [
    workspaceId,
    stretch.map(({ id }) => id),
    // Arguments are searched as JSON text, so the text is spelt as it is there.
    inAnyCase(stringifyJson(text).slice(1, -1)),
    isLong && countUpTo !== undefined ? Math.max(limit + 1, countUpTo) : null,
  ]);
  const ids = new Set(found.map(({ id }) => id));
  const matches = stretch.filter(({ id }) => ids.has(id));
  const page = pageOf(matches, request, after);
  const last = stretch.at(-1);
  if (!isLong || !last) return page;
  const onward = ahead.length > STRETCH ? toCursor(last.createdAt, last.id) : null;
  return {
    ...page,
    nextCursor: page.nextCursor ?? onward,
    searchedBackTo: last.createdAt.toISOString(),
  };
}

/** Whether `all` goes on beyond one stretch, in which `matching` does not fill a page. */
async function isRare(
  all: Query,
  matching: Query,
  limit: number,
  after?: ActionKey,
): Promise<boolean> {
  const edge = await newestKeys(all, after).offset(STRETCH).limit(1).getRawOne<ActionKey>();
  if (!edge) return false;
  const beyondPage = newestKeys(matching, after)
    .andWhere('entry.createdAt >= :edge', { edge: edge.createdAt })
    .offset(limit);
  return !(await beyondPage.limit(1).getRawOne());
}

/**
 * A page of `matching`, which narrows `all` by what has no index. Rare matches are found and
 * counted in one pass over the table, where a page and a count would each take their own.
 */
export async function filterActions(
  all: Query,
  matching: Query,
  request: PageRequest,
): Promise<Page<ActionKey> | Refusal> {
  const after = readAfter(request);
  if (after instanceof Refusal) return after;
  const { limit, countUpTo = Infinity } = request;
  if (countUpTo > limit && (await isRare(all, matching, limit, after))) {
    const matches = await keys(matching)
      .limit(FEW + 1)
      .getRawMany<ActionKey>();
    if (matches.length <= FEW) return pageOf(matches, request, after);
  }
  return readPage(matching, request, (row) => row);
}
