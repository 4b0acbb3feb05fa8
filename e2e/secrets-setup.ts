import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import type { Api } from './harness';
import { ended, graph, trigger } from './harness/flows';

type Data = Record<string, unknown>;

/** Every row of every table, as text. */
export async function dumpDatabase(url: string): Promise<string> {
  const database = new pg.Client(url);
  await database.connect();
  try {
    const { rows: tables } = await database.query<{ name: string }>(
      `SELECT format('%I.%I', schemaname, tablename) AS name FROM pg_tables
       WHERE schemaname NOT IN ('pg_catalog', 'information_schema')`,
    );
    let dump = '';
    for (const { name } of tables) {
      const { rows } = await database.query<{ line: string }>(
        `SELECT to_json(entry)::text AS line FROM ${name} entry`,
      );
      dump += rows.map(({ line }) => `${name} ${line}\n`).join('');
    }
    return dump;
  } finally {
    await database.end();
  }
}

/** A running server may delete a file after it was listed. */
function readUnlessGone(path: string): string {
  try {
    return readFileSync(path, 'latin1');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return '';
    throw error;
  }
}

/** The bytes of every file below a folder. */
export function dumpFolder(folder: string): string {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readUnlessGone(join(entry.parentPath, entry.name)))
    .join('\n');
}

/** Starts a chain of steps, and gives the run's id. */
export function startSteps(
  api: Api,
  nodes: Parameters<typeof graph>[0],
  payload?: Data,
): Promise<string> {
  return trigger(api, graph(nodes), payload);
}

/** The ended run of one `fetch`, whose id is `call`. */
export async function fetched(api: Api, fields: Data, payload?: Data): ReturnType<typeof ended> {
  const once = { errorHandling: { maxRetries: 0 }, ...fields };
  return ended(api, await startSteps(api, [['call', 'fetch', once]], payload));
}
