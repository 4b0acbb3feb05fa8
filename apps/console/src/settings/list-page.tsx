import { Alert, Stack } from '@mantine/core';
import type { Page as Items, Paging } from '@playbus/client';
import type { TablerIcon } from '@tabler/icons-react';
import type { QueryKey } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Copyable, Facts, menuColumn, Note } from '../tasks/parts';
import type { Task } from '../tasks/task';
import { NewButton } from '../tasks/task-buttons';
import { Page } from '../ui/page';
import { type Column, PagedTable } from '../ui/paged-table';
import { Empty } from '../ui/states';
import { usePaged } from '../ui/use-paged';

/** A list's first column: a name, and a lesser line under it. */
export interface Naming<Item> {
  header?: string;
  of(item: Item): string;
  note?(item: Item): ReactNode;
}

export function nameColumn<Item>({ header = 'Name', of, note }: Naming<Item>): Column<Item> {
  return {
    header,
    cell: (item) => (
      <>
        <span style={{ fontWeight: 500, overflowWrap: 'anywhere' }}>{of(item)}</span>
        <Note>{note?.(item)}</Note>
      </>
    ),
  };
}

interface ListPageProps<Item> {
  title: string;
  description: string;
  queryKey: QueryKey;
  read(paging: Paging): Promise<Items<Item>>;
  name: NoInfer<Naming<Item>>;
  columns: NoInfer<Column<Item>>[];
  empty: { icon: TablerIcon; title: string; children?: ReactNode };
  to?(item: Item): string;
  create?: Task;
  tasks?(item: Item): Task[];
  above?: ReactNode;
  children?: ReactNode;
}

/** A page of settings: a list, a form that adds to it, and a menu of tasks on each row. */
export function ListPage<Item extends { id: string }>(props: ListPageProps<Item>): ReactNode {
  const { title, description, name, columns, create, tasks } = props;
  return (
    <Page title={title} description={description} actions={create && <NewButton task={create} />}>
      {props.above}
      <PagedTable
        label={title}
        paged={usePaged(props.queryKey, props.read)}
        columns={[nameColumn(name), ...columns, ...(tasks ? [menuColumn(name.of, tasks)] : [])]}
        to={props.to}
        empty={<Empty {...props.empty} />}
      />
      {props.children}
    </Page>
  );
}

/** For a route that answers with everything at once. */
export function whole<Item>(items: Item[]): Items<Item> {
  return { items, total: items.length, nextCursor: null };
}

export function shownOnce(values: Record<string, string>, more = ''): ReactNode {
  return (
    <Stack gap="md">
      <Alert color="yellow">Copy it now: it is not shown again. {more}</Alert>
      <Facts
        of={Object.entries(values).map(([what, value]) => [
          what,
          <Copyable what={what} value={value} />,
        ])}
      />
    </Stack>
  );
}
