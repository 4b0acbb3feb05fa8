import { INVALID_CURSOR, type Page, type PageRequest, Refusal } from '@playbus/contracts';
import type { ObjectLiteral, SelectQueryBuilder } from 'typeorm';
import { isUuid } from '../ids';
import { jsonBytes } from '../json-bytes';

/** How many items of unknown size are in memory beyond those that fit. */
const LOADED_AT_ONCE = 10;

/** The last row of a page: lists run from the newest row to the oldest, ties broken by id. */
export interface Cursor {
  time: string;
  id: string;
}

export function readCursor(
  cursor: string | undefined,
  isId: (id: string) => boolean,
): Cursor | Refusal | undefined {
  if (cursor === undefined) return undefined;
  const text = Buffer.from(cursor, 'base64url').toString();
  const [, time, id] = /^(\d{1,14}|-(?:\d{1,13}|[12]\d{13}|30\d{12})) ([^\0]+)$/.exec(text) ?? [];
  if (time && id && isId(id)) return { time: new Date(Number(time)).toISOString(), id };
  return INVALID_CURSOR;
}

export function toCursor(time: Date | string, id: string | number): string {
  return Buffer.from(`${new Date(time).getTime()} ${id}`).toString('base64url');
}

/** Makes a page of `rows`, which were read with a limit of one more than the page holds. */
export function toPage<Row, Item>(
  rows: Row[],
  { limit, total }: { limit: number; total: number },
  place: (row: Row) => [time: Date | string, id: string | number],
  view: (row: Row) => Item,
): Page<Item> {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  const [time, id] = last ? place(last) : [];
  const nextCursor = time ? toCursor(time, id ?? '') : null;
  return { items: rows.slice(0, limit).map(view), total, nextCursor };
}

/** One page of a query on a table with `createdAt` and `id`. Index them after what it filters on. */
export async function readPage<Row extends ObjectLiteral & { id: string; createdAt: Date }, Item>(
  query: SelectQueryBuilder<Row>,
  { limit, cursor, countUpTo }: Omit<PageRequest, 'workspaceId'>,
  view: (row: Row) => Item,
): Promise<Page<Item> | Refusal> {
  const { alias } = query;
  const idType = query.expressionMap.mainAlias?.metadata.findColumnWithPropertyName('id')?.type;
  const after = readCursor(cursor, (id) => idType !== 'uuid' || isUuid(id));
  if (after instanceof Refusal) return after;
  const matching = query.clone().select('1').limit(countUpTo);
  const counting = query
    .createQueryBuilder()
    .select('count(*)', 'total')
    .from(`(${matching.getQuery()})`, 'matching')
    .setParameters(matching.getParameters());
  if (after) {
    query.andWhere(`(${alias}.createdAt, ${alias}.id) < (:afterTime, :afterId)`, {
      afterTime: after.time,
      afterId: after.id,
    });
  }
  query.orderBy(`${alias}.createdAt`, 'DESC').addOrderBy(`${alias}.id`, 'DESC');
  const [rows, count] = await Promise.all([
    query.limit(limit + 1).getMany(),
    countUpTo === 0 ? undefined : counting.getRawOne<{ total: number }>(),
  ]);
  return toPage(rows, { limit, total: count?.total ?? 0 }, (row) => [row.createdAt, row.id], view);
}

/**
 * Loads the large items that a page of small rows stands for. Past `maxBytes` the page ends early,
 * and its cursor leads on. `load` gives one item for each row, in order.
 */
export async function fillPage<Row extends { id: string | number; createdAt: Date }, Item>(
  page: Page<Row> | Refusal,
  maxBytes: number,
  load: (rows: Row[]) => Promise<Item[]>,
): Promise<Page<Item> | Refusal> {
  if (page instanceof Refusal) return page;
  const items: Item[] = [];
  let bytes = 0;
  for (let from = 0; from < page.items.length; from += LOADED_AT_ONCE) {
    for (const item of await load(page.items.slice(from, from + LOADED_AT_ONCE))) {
      const last = page.items[items.length - 1];
      bytes += jsonBytes(item);
      if (last && bytes > maxBytes)
        return { ...page, items, nextCursor: toCursor(last.createdAt, last.id) };
      items.push(item);
    }
  }
  return { ...page, items };
}
