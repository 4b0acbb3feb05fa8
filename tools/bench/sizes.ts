import pg from 'pg';

interface Size {
  schema: string;
  tables: number;
  indexes: number;
}

const SIZES = `SELECT schemaname AS schema, sum(pg_table_size(relid))::float8 AS tables,
    sum(pg_indexes_size(relid))::float8 AS indexes
  FROM pg_stat_user_tables GROUP BY schemaname ORDER BY schemaname`;

async function readSizes(databaseUrl: string): Promise<Size[]> {
  const client = new pg.Client(databaseUrl);
  await client.connect();
  try {
    return (await client.query<Size>(SIZES)).rows;
  } finally {
    await client.end();
  }
}

/** Prints what `work` adds on disk for each of its `count` items, dead rows included. */
export async function printGrowth<Result>(
  databaseUrl: string,
  { item, count }: { item: string; count: number },
  work: () => Promise<Result>,
): Promise<Result> {
  const before = await readSizes(databaseUrl);
  const began = performance.now();
  const result = await work();
  const seconds = Math.round((performance.now() - began) / 1000);
  const rows = (await readSizes(databaseUrl))
    .map(({ schema, tables, indexes }, at) => ({
      schema,
      tables: Math.round((tables - (before[at]?.tables ?? 0)) / count),
      indexes: Math.round((indexes - (before[at]?.indexes ?? 0)) / count),
    }))
    .filter(({ tables, indexes }) => tables !== 0 || indexes !== 0);
  const bytes = rows.reduce((sum, { tables, indexes }) => sum + tables + indexes, 0);
  console.log(`Stored ${count} in ${seconds} s, at ${bytes} bytes for each ${item}:`);
  console.table(rows);
  return result;
}
