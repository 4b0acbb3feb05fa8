/** Collects the values of one statement as its text is put together. */
export class Parameters {
  readonly values: unknown[] = [];

  /** Returns the value's placeholder. */
  readonly bind = (value: unknown): string => `$${this.values.push(value)}`;
}

/** How a kind of record is stored. */
export interface Stored {
  /** Its past states are in `past_<table>`. */
  table: string;
  /** By the name in the state, besides those of every record. */
  fields: string[];
  /** Columns that only queries use. */
  derived?: string[];
}

const COMMON_FIELDS = ['version', 'createdAt', 'updatedAt'];

function columnOf(field: string): string {
  return field.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}

/** The select list that makes a state of a row of `alias`. */
export function stateColumns({ fields }: Stored, alias: string): string {
  return ['id', 'workspaceId', ...fields, ...COMMON_FIELDS]
    .map((field) => `${alias}.${columnOf(field)} AS "${field}"`)
    .join(', ');
}

/** The records as they are, or were at `asOf`, to put after FROM. */
export function rowsAt(
  { table, fields, derived = [] }: Stored,
  asOf: string | undefined,
  { bind }: Parameters,
): string {
  if (asOf === undefined) return `entities.${table}`;
  const columns = ['id', 'workspaceId', 'bytes', ...fields, ...derived, ...COMMON_FIELDS]
    .map(columnOf)
    .join(', ');
  const moment = `${bind(asOf)}::timestamptz`;
  // With the tests outside the union, a page can walk an index, and by `created_at` skip what came later.
  return `(
    SELECT ${columns} FROM (
      SELECT ${columns}, 'infinity'::timestamptz AS ended_at FROM entities.${table}
      UNION ALL SELECT ${columns}, ended_at FROM entities.past_${table}
    ) AS versions WHERE created_at <= ${moment} AND updated_at <= ${moment} AND ended_at > ${moment}
  )`;
}
