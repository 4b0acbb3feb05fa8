import { Checkbox, Table } from '@mantine/core';
import { useWindowEvent } from '@mantine/hooks';
import { type MouseEvent, type ReactNode, useRef } from 'react';
import { Link, useNavigate } from 'react-router';
import { isShortcut } from './keys';
import classes from './paged-table.module.css';
import { Pager } from './pager';
import { Loaded } from './states';
import type { Paged } from './use-paged';

export interface Column<Item> {
  header: string;
  cell(item: Item): ReactNode;
  width?: number;
  /** Left out on a phone. */
  wide?: boolean;
}

interface PagedTableProps<Item> {
  /** What it lists, for a screen reader. */
  label: string;
  paged: Paged<Item>;
  columns: NoInfer<Column<Item>>[];
  empty: ReactNode;
  /** Where a row leads. Its first cell becomes the link. */
  to?(item: Item): string;
  /** Gives each row a checkbox. */
  selection?: { ids: string[]; onChange(ids: string[]): void };
}

/** J and K move through the rows, as do the arrows once inside. Enter opens one and X selects it. */
export function PagedTable<Item extends { id: string }>(props: PagedTableProps<Item>): ReactNode {
  const { label, paged, columns, empty, to, selection } = props;
  const navigate = useNavigate();
  const body = useRef<HTMLTableSectionElement>(null);
  const items = paged.query.data?.items ?? [];
  const isSelected = ({ id }: Item): boolean => selection?.ids.includes(id) ?? false;
  const select = (some: Item[], on: boolean): void => {
    const ids = some.map(({ id }) => id);
    selection?.onChange([...selection.ids.filter((id) => !ids.includes(id)), ...(on ? ids : [])]);
  };

  useWindowEvent('keydown', (event) => {
    if (!isShortcut(event)) return;
    const rows = [...(body.current?.rows ?? [])];
    const at = rows.findIndex((row) => row.contains(document.activeElement));
    const item = items[at];
    // Of two tables on a page, the one that has the focus keeps the keys.
    if (!item && document.activeElement?.closest('tbody')) return;
    const { key } = event;
    if (key === 'j' || (item && key === 'ArrowDown')) rows[at + 1]?.focus();
    else if (key === 'k' || (item && key === 'ArrowUp')) rows[at - 1]?.focus();
    else if (item && key === 'x') select([item], !isSelected(item));
    else if (item && to && key === 'Enter' && event.target === rows[at]) void navigate(to(item));
    else return;
    event.preventDefault();
  });

  const open = ({ target, currentTarget }: MouseEvent, item: Item): void => {
    // React also brings clicks here from a menu or a dialog that a cell has opened.
    const isOnRow =
      currentTarget.contains(target as Element) &&
      !(target as Element).closest('a, button, input, label');
    if (to && isOnRow && getSelection()?.isCollapsed) void navigate(to(item));
  };

  const table = (
    <div className={classes.frame} tabIndex={0} role="group" aria-label={label}>
      <Table
        horizontalSpacing="sm"
        verticalSpacing={9}
        borderColor="var(--mantine-color-default-border)"
      >
        <Table.Thead>
          <Table.Tr>
            {selection && (
              <Table.Th w={40}>
                <Checkbox
                  size="xs"
                  aria-label="Select all on this page"
                  checked={items.every(isSelected)}
                  indeterminate={items.some(isSelected) && !items.every(isSelected)}
                  onChange={() => select(items, !items.every(isSelected))}
                />
              </Table.Th>
            )}
            {columns.map(({ header, width, wide }) => (
              <Table.Th key={header} w={width} visibleFrom={wide ? 'sm' : undefined}>
                {header}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody ref={body}>
          {items.map((item, row) => (
            <Table.Tr
              key={item.id}
              className={classes.row}
              tabIndex={-1}
              mod={{ opens: Boolean(to), selected: isSelected(item) }}
              onClick={(event) => open(event, item)}
            >
              {selection && (
                <Table.Td>
                  <Checkbox
                    size="xs"
                    aria-label={`Select row ${paged.offset + row + 1}`}
                    checked={isSelected(item)}
                    onChange={() => select([item], !isSelected(item))}
                  />
                </Table.Td>
              )}
              {columns.map(({ header, cell, wide }, index) => (
                <Table.Td key={header} visibleFrom={wide ? 'sm' : undefined}>
                  {to && index === 0 ? (
                    <Link to={to(item)} className={classes.link}>
                      {cell(item)}
                    </Link>
                  ) : (
                    cell(item)
                  )}
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </div>
  );

  return (
    <div>
      <Loaded query={paged.query}>
        {() => (items.length > 0 ? table : <div className={classes.frame}>{empty}</div>)}
      </Loaded>
      <Pager paged={paged} />
    </div>
  );
}
