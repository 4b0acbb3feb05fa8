import { Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { Pager } from '../ui/pager';
import { Loaded } from '../ui/states';
import type { Paged } from '../ui/use-paged';
import classes from './inbox.module.css';

interface CardListProps<Item> {
  paged: Paged<Item>;
  /** Filters and buttons above the list. */
  tools?: ReactNode;
  empty: ReactNode;
  children(item: Item): ReactNode;
}

export function CardList<Item>({ paged, tools, empty, children }: CardListProps<Item>): ReactNode {
  return (
    <Stack gap="sm" className={classes.column}>
      {tools}
      <Loaded query={paged.query}>
        {({ items }) => (items.length > 0 ? items.map(children) : empty)}
      </Loaded>
      <Pager paged={paged} />
    </Stack>
  );
}
