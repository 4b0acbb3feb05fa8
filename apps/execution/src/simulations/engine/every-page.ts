import { type Page, type PageRequest, Refusal } from '@playbus/contracts';

/** All the items of a list. One that is refused, as that of an unknown entity is, has none. */
export async function everyPage<Item>(
  read: (page: Pick<PageRequest, 'limit' | 'cursor'>) => Promise<Page<Item> | Refusal>,
): Promise<Item[]> {
  const items: Item[] = [];
  let cursor: string | undefined;
  do {
    const page = await read({ limit: 500, cursor });
    if (page instanceof Refusal) break;
    items.push(...page.items);
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
  return items;
}
