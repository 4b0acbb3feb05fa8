import type { LoggedEvent } from '@playbus/contracts';

/** A TypeORM entity class. Each `@Column` needs an explicit PostgreSQL type. */
export interface Table<Row extends object = object> {
  new (): Row;
  /** The columns that a worker moves on without an event. A rebuild does not compare them. */
  readonly timers?: readonly string[];
  /** Its rows come or go without an event, so a rebuild leaves it alone. */
  readonly unprojected?: true;
}

/** A row as a projection writes it: a time may be ISO text. */
type Written<Row> = {
  [Key in keyof Row]: Date extends Row[Key] ? Row[Key] | string : Row[Key];
};

export interface Change {
  kind: 'insert' | 'update' | 'delete';
  table: Table;
  row: Record<string, unknown>;
}

/** An event before the log has placed it. */
export type ProjectedEvent<Detail = unknown> = Omit<LoggedEvent<Detail>, 'position' | 'triggerSet'>;

/**
 * Says how one event changes a service's tables. It sees every event that its service appends, and
 * nothing else, so the tables can be rebuilt from the log. Changes commit with their event.
 */
export type Projection = (event: ProjectedEvent) => Change[];

export function insertRow<Row extends object>(table: Table<Row>, row: Written<Row>): Change {
  return { kind: 'insert', table, row };
}

/** `row` holds the primary key and the columns to set. */
export function updateRow<Row extends object>(
  table: Table<Row>,
  row: Partial<Written<Row>>,
): Change {
  return { kind: 'update', table, row };
}

export function deleteRow<Row extends object>(table: Table<Row>, key: Partial<Row>): Change {
  return { kind: 'delete', table, row: key };
}

/** The one change that equals two changes to a row, if any is left. */
export function combine(earlier: Change | undefined, later: Change): Change | undefined {
  if (!earlier) return later;
  if (later.kind === 'delete') return earlier.kind === 'insert' ? undefined : later;
  if (earlier.kind === 'delete') {
    return later.kind === 'insert' ? { ...later, kind: 'update' } : earlier;
  }
  if (later.kind === 'insert') throw new Error(`A row of ${later.table.name} is inserted twice.`);
  return { ...earlier, row: { ...earlier.row, ...later.row } };
}
