import type { TableComparison } from '@playbus/contracts';
import type { EntityMetadata, QueryRunner } from 'typeorm';
import type { Table } from '../projections/change';

type Column = EntityMetadata['columns'][number];

function list(columns: Column[], alias = ''): string {
  return columns.map(({ databaseName }) => `${alias}"${databaseName}"`).join(', ');
}

/** A temporary table that the log is projected into, beside the stored one that it is held against. */
export class ShadowTable {
  private readonly name: string;
  private readonly stored: string;
  private readonly shadow: string;
  private readonly columns: Column[];
  private readonly keys: Column[];
  private readonly sameKey: string;
  private readonly differs: string;

  constructor(
    private readonly session: QueryRunner,
    { target, tableName, tablePath, columns, primaryColumns }: EntityMetadata,
  ) {
    const { timers = [] } = target as Table;
    const compared = columns.filter(({ propertyName }) => !timers.includes(propertyName));
    this.name = tableName;
    this.stored = `${tablePath} AS stored`;
    this.shadow = `pg_temp.${tableName} AS shadow`;
    this.columns = columns;
    this.keys = primaryColumns;
    this.sameKey = `(${list(this.keys, 'stored.')}) = (${list(this.keys, 'shadow.')})`;
    // As text, since json has no equality.
    this.differs = `ROW(${list(compared, 'stored.')})::text <> ROW(${list(compared, 'shadow.')})::text`;
  }

  async create(): Promise<void> {
    await this.session.query(`
      CREATE TEMPORARY TABLE ${this.name} AS SELECT ${list(this.columns)} FROM ${this.stored} LIMIT 0;
      ALTER TABLE pg_temp.${this.name} ADD PRIMARY KEY (${list(this.keys)})`);
  }

  async compare(): Promise<TableComparison> {
    const key = this.keys.slice(0, 1);
    const [isStored, isDue] = ['stored.', 'shadow.'].map(
      (side) => `${list(key, side)} IS NOT NULL`,
    );
    await this.session.query(`ANALYZE pg_temp.${this.name}`);
    const [counts] = (await this.session.query(`
      SELECT count(*) FILTER (WHERE ${isDue}) AS rows,
        count(*) FILTER (WHERE NOT ${isStored}) AS missing,
        count(*) FILTER (WHERE ${isStored} AND ${isDue} AND ${this.differs}) AS different,
        count(*) FILTER (WHERE NOT ${isDue}) AS extra
      FROM ${this.stored} FULL JOIN ${this.shadow} ON ${this.sameKey}`)) as [TableComparison];
    return { ...counts, table: this.name };
  }

  async dropExtra(): Promise<void> {
    await this.session.query(
      `DELETE FROM ${this.stored} WHERE NOT EXISTS (SELECT FROM ${this.shadow} WHERE ${this.sameKey})`,
    );
  }

  async mendAndFill(): Promise<void> {
    const [names, values] = [list(this.columns), list(this.columns, 'shadow.')];
    await this.session.query(`
      UPDATE ${this.stored} SET (${names}) = ROW(${values}) FROM ${this.shadow}
      WHERE ${this.sameKey} AND ${this.differs};
      INSERT INTO ${this.stored} (${names}) SELECT ${values} FROM ${this.shadow}
      WHERE NOT EXISTS (SELECT FROM ${this.stored} WHERE ${this.sameKey})`);
  }
}
