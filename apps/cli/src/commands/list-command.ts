import type { Paging } from '@playbus/client';
import type { Page } from '@playbus/contracts';
import type { Command } from 'commander';
import { type Columns, print, printTable } from '../output/print';
import { styled } from '../output/text';
import { wholeNumber } from './arguments';
import { type Invocation, serverCommand } from './server-command';

export type Reader<Item> = (paging: Paging) => Promise<Page<Item>>;

interface List<Item, Options> {
  /** The key of the items in the API's answer. */
  plural: string;
  reader(invocation: Invocation<Options>): Reader<Item> | Promise<Reader<Item>>;
  columns: Columns<Item>;
}

const PAGE = 500;

/** Makes `command` print a list, of as many pages as `--limit` takes. */
export function listCommand<Item, Options>(
  command: Command,
  { plural, reader, columns }: List<Item, Options>,
): void {
  command
    .option('-n, --limit <number>', 'show at most this many', wholeNumber, 50)
    .option('--all', 'show all, however many')
    .option('--cursor <cursor>', 'go on from the nextCursor of an earlier --json answer');
  type Paged = Options & { limit: number; all?: boolean; cursor?: string };
  serverCommand(command, async (invocation: Invocation<Paged>) => {
    const { all, limit, cursor } = invocation.options;
    const read = await reader(invocation);
    const { items, ...rest } = await readUpTo(read, all ? Infinity : limit, cursor);
    const { total, nextCursor, searchedBackTo } = rest;
    invocation.answer({ [plural]: items, total, nextCursor, searchedBackTo }, () => {
      const noun = plural.replace(/[A-Z]/g, ' $&').toLowerCase();
      if (items.length === 0) return print(`No ${noun}.`);
      printTable(items, columns);
      const share = `${items.length} of ${searchedBackTo ? 'at least ' : ''}${total}`;
      if (nextCursor) print(styled('dim', `${share}; --all shows the rest.`));
    });
  });
}

async function readUpTo<Item>(
  read: Reader<Item>,
  wanted: number,
  cursor?: string,
): Promise<Page<Item>> {
  const items: Item[] = [];
  for (;;) {
    const page = await read({ limit: Math.min(wanted - items.length, PAGE), cursor });
    const total = page.total + (page.searchedBackTo ? items.length : 0);
    items.push(...page.items);
    if (!page.nextCursor || items.length >= wanted) return { ...page, items, total };
    cursor = page.nextCursor;
  }
}
