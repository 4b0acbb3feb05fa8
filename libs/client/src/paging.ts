import type { Page } from '@playbus/contracts';

export interface Paging {
  /** Up to 500. */
  limit?: number;
  cursor?: string;
  /** The count for `total` may stop here, which is quicker. */
  countUpTo?: number;
}

/** Every item of a list, newest first. A page is read only when it is reached. */
export async function* eachItem<Item>(
  read: (paging: Paging) => Promise<Page<Item>>,
): AsyncGenerator<Item> {
  let cursor: string | undefined;
  do {
    const page = await read({ limit: 500, cursor, countUpTo: 1 });
    yield* page.items;
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
}
