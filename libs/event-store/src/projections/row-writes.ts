import type { DataSource, EntityMetadata } from 'typeorm';
import { type Change, combine, type Table } from './change';

type Column = EntityMetadata['columns'][number];

/** Changes of one shape, which one multi-row statement can make. */
export interface RowWrite {
  /** Equal for writes with the same SQL. */
  shape: string;
  rows: Change['row'][];
  /** `parameter` is the placeholder that holds `rows` as JSON. */
  sql(parameter: string): string;
}

/** Turns a batch's changes into as few statements as their shapes allow. */
export class RowWrites {
  private readonly tables = new Map<Table, EntityMetadata>();

  /** With `schema`, it writes to the tables of the same names there. */
  constructor(
    database: DataSource,
    private readonly schema?: string,
  ) {
    for (const table of database.entityMetadatas) this.tables.set(table.target as Table, table);
  }

  plan(changes: Change[]): RowWrite[] {
    const writes = new Map<string, RowWrite>();
    for (const { kind, table, row } of this.oncePerRow(changes)) {
      const metadata = this.describe(table);
      const names = kind === 'update' ? Object.keys(row) : [];
      const shape = `${kind} ${metadata.tableName} ${names.join()}`;
      const write = writes.get(shape);
      if (write) write.rows.push(row);
      else
        writes.set(shape, {
          shape,
          rows: [row],
          sql: (rows) => sql(kind, metadata, this.schema, names, rows),
        });
    }
    return [...writes.values()].sort((left, right) => (left.shape < right.shape ? -1 : 1));
  }

  /** The parts of one SQL statement cannot see each other's rows, so each row is written once. */
  private oncePerRow(changes: Change[]): Iterable<Change> {
    const byRow = new Map<string, Change>();
    for (const change of changes) {
      const { tableName, primaryColumns } = this.describe(change.table);
      let key = tableName;
      for (const { propertyName } of primaryColumns) key += `\0${String(change.row[propertyName])}`;
      const combined = combine(byRow.get(key), change);
      if (combined) byRow.set(key, combined);
      else byRow.delete(key);
    }
    return byRow.values();
  }

  private describe(table: Table): EntityMetadata {
    const metadata = this.tables.get(table);
    if (!metadata) throw new Error(`${table.name} is not one of this service's tables.`);
    return metadata;
  }
}

function sql(
  kind: Change['kind'],
  table: EntityMetadata,
  schema: string | undefined,
  names: string[],
  rows: string,
): string {
  const path = schema ? `${schema}.${table.tableName}` : table.tablePath;
  const list = (columns: Column[], spell: (column: Column) => string, separator = ', '): string =>
    columns.map(spell).join(separator);
  const source = (columns: Column[]): string =>
    `json_to_recordset(${rows}) AS given(${list(columns, declaration)})`;
  const sameKey = list(table.primaryColumns, (key) => `stored.${assignment(key)}`, ' AND ');
  switch (kind) {
    case 'insert':
      return `INSERT INTO ${path} (${list(table.columns, storedName)})
        SELECT * FROM ${source(table.columns)}`;
    case 'update': {
      const columns = table.columns.filter(({ propertyName }) => names.includes(propertyName));
      const changed = columns.filter(({ isPrimary }) => !isPrimary);
      return `UPDATE ${path} AS stored SET ${list(changed, assignment)}
        FROM ${source(columns)} WHERE ${sameKey}`;
    }
    case 'delete':
      return `DELETE FROM ${path} AS stored
        USING ${source(table.primaryColumns)} WHERE ${sameKey}`;
  }
}

function storedName({ databaseName }: Column): string {
  return `"${databaseName}"`;
}

function declaration({ propertyName, type, isArray }: Column): string {
  return `"${propertyName}" ${String(type)}${isArray ? '[]' : ''}`;
}

function assignment(column: Column): string {
  return `${storedName(column)} = given."${column.propertyName}"`;
}
