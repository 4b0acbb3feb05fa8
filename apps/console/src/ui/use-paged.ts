import type { Page, Paging } from '@playbus/client';
import { stringifyJson } from '@playbus/contracts';
import {
  keepPreviousData,
  type QueryKey,
  useQuery,
  type UseQueryResult,
} from '@tanstack/react-query';
import { useState } from 'react';

/** Counting a million rows would take longer than reading the page. */
const COUNT_UP_TO = 10_000;

/** The `total` of a page, such as "1 run" or "10,000+ runs". */
export function totalInWords(total: number, noun?: string): string {
  const number = `${total.toLocaleString()}${total === COUNT_UP_TO ? '+' : ''}`;
  return noun ? `${number} ${noun}${total === 1 ? '' : 's'}` : number;
}

export interface Paged<Item> {
  query: UseQueryResult<Page<Item>>;
  /** How many items come before this page. */
  offset: number;
  previous?(): void;
  next?(): void;
}

/** One page of a list at a time, so that a live refresh is one request. A new key starts from the top. */
export function usePaged<Item>(
  queryKey: QueryKey,
  read: (paging: Paging) => Promise<Page<Item>>,
  limit = 50,
): Paged<Item> {
  const list = stringifyJson(queryKey);
  const [trail, setTrail] = useState({ list, cursors: [] as string[] });
  if (trail.list !== list) setTrail({ list, cursors: [] });
  const cursors = trail.list === list ? trail.cursors : [];
  const paging = { limit, cursor: cursors.at(-1), countUpTo: COUNT_UP_TO };
  const query = useQuery({
    queryKey: [...queryKey, paging],
    queryFn: () => read(paging),
    placeholderData: keepPreviousData,
  });
  const after = query.isPlaceholderData ? undefined : query.data?.nextCursor;
  return {
    query,
    offset: cursors.length * limit,
    previous:
      cursors.length > 0
        ? (): void => setTrail({ list, cursors: cursors.slice(0, -1) })
        : undefined,
    next: after ? (): void => setTrail({ list, cursors: [...cursors, after] }) : undefined,
  };
}
