import { type Limits, type Page, type PageRequest, Refusal } from '@playbus/contracts';
import { jsonBytes, readPage } from '@playbus/event-store';
import type { SelectQueryBuilder } from 'typeorm';

export function checkSize(
  noun: string,
  content: object,
  { eventBytes }: Limits,
): Refusal | undefined {
  const bytes = jsonBytes(content);
  if (bytes <= eventBytes) return undefined;
  const message = `The ${noun} holds ${bytes} bytes; the limit is ${eventBytes} (PLAYBUS_MAX_EVENT_BYTES).`;
  return new Refusal('too_large', `${noun}_too_large`, message);
}

/** Looks at the rows' sizes first: a page of long messages ends early, and its cursor leads on. */
export async function readSizedPage<
  Row extends { id: string; createdAt: Date; bytes: number },
  Item,
>(
  query: SelectQueryBuilder<Row>,
  page: Pick<PageRequest, 'limit' | 'cursor'>,
  { outputBytes }: Limits,
  view: (row: Row) => Item,
): Promise<Page<Item> | Refusal> {
  const columns = ['id', 'workspaceId', 'createdAt', 'bytes'].map(
    (name) => `${query.alias}.${name}`,
  );
  const sizes = await readPage(query.clone().select(columns), page, ({ bytes }) => bytes);
  if (sizes instanceof Refusal) return sizes;
  let total = 0;
  const over = sizes.items.findIndex((bytes) => (total += bytes) > outputBytes);
  return readPage(query, { ...page, limit: over === -1 ? page.limit : Math.max(over, 1) }, view);
}
