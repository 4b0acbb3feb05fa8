import { parseJson } from '@playbus/contracts';
import pg from 'pg';
import { DataSource, DefaultNamingStrategy, type MigrationInterface } from 'typeorm';
import type { Table } from '../projections/change';
import { CountOwedEvents1799001000110 } from '../backlog/count-owed-events.migration';
import { TallyEvents1799002000000 } from '../read/tally-events.migration';
import { CreateLog1798880000000 } from './create-log.migration';
import { KeepPayloadsPlain1799002000050 } from './keep-payloads-plain.migration';
import { KeepRebuilds1799000000900 } from './keep-rebuilds.migration';
import { KeepRefusedMessages1798890000000 } from './keep-refused-messages.migration';

export type Migration = new () => MigrationInterface;

const { INT8, JSON: JSON_TYPE, JSONB } = pg.types.builtins;

/** The driver's own JSON parser would round big integers. */
const types = new pg.TypeOverrides();
types.setTypeParser(JSON_TYPE, parseJson);
types.setTypeParser(JSONB, parseJson);
types.setTypeParser(INT8, Number);

export function poolOptions(url: string): pg.PoolConfig {
  return { connectionString: url, types, connectionTimeoutMillis: 10_000, keepAlive: true };
}

class SnakeCaseColumns extends DefaultNamingStrategy {
  override columnName(propertyName: string): string {
    return propertyName.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  }
}

/** Opens a service's own schema. */
export function connectDatabase(url: string, schema: string, tables: Table[]): Promise<DataSource> {
  return new DataSource({
    type: 'postgres',
    driver: pg,
    schema,
    entities: tables,
    namingStrategy: new SnakeCaseColumns(),
    installExtensions: false,
    applicationName: `playbus-${schema}`,
    poolSize: 8,
    extra: poolOptions(url),
  }).initialize();
}

/** Brings the log and a service's schema up to date. Replicas that start together take turns. */
export async function migrate(url: string, schema: string, migrations: Migration[]): Promise<void> {
  await migrateSchema(url, 'log', [
    CreateLog1798880000000,
    KeepRefusedMessages1798890000000,
    KeepRebuilds1799000000900,
    CountOwedEvents1799001000110,
    TallyEvents1799002000000,
    KeepPayloadsPlain1799002000050,
  ]);
  await migrateSchema(url, schema, migrations);
}

async function migrateSchema(url: string, schema: string, migrations: Migration[]): Promise<void> {
  const database = await new DataSource({
    type: 'postgres',
    driver: pg,
    schema,
    migrations,
    // With one connection, the lock below is held until the pool closes.
    poolSize: 1,
    extra: poolOptions(url),
  }).initialize();
  try {
    await database.query('SELECT pg_advisory_lock(hashtext($1))', [`playbus.migrate.${schema}`]);
    await database.query(`CREATE SCHEMA IF NOT EXISTS ${schema}`);
    await database.runMigrations({ transaction: 'all' });
  } finally {
    await database.destroy();
  }
}
