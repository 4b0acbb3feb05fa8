// Usage: npm run fixture -- <a release's playbus.js> <its version>
import { randomBytes } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { stringifyJson } from '@playbus/contracts';
import { findDumpTool, runningDatabase } from '@playbus/local-servers';
import pg from 'pg';
import { plantDeadLetter } from '../harness/dead-letter';
import { eventually } from '../harness/eventually';
import { startPlaybus } from '../harness/playbus';
import { type Fixture, MOCK_HOST } from './fixture';
import { setScene } from './scene';
import { readAll, startStage } from './stage';

/** As statements that any client can run: no COPY, no commands of psql, and no later settings. */
async function dump(url: string): Promise<string> {
  const client = new pg.Client(url);
  await client.connect();
  await eventually(async () => (await client.query('SELECT FROM log.outbox')).rowCount === 0);
  const { rows } = await client.query('SHOW server_version').finally(() => client.end());
  const tool = await findDumpTool(
    Number.parseInt(rows[0].server_version),
    console.error,
    new AbortController().signal,
  );
  const sql = await tool(
    'pg_dump',
    ['--rows-per-insert=1000', '--no-owner', '--no-privileges'],
    url,
  );
  return sql.replace(
    /^(\n*--\n-- .*\n--\n|\\(un)?restrict .*|-- Dumped .*|SET transaction_timeout .*)\n/gm,
    '',
  );
}

async function make(bin: string, folder: string): Promise<void> {
  const stage = await startStage();
  const key = (): string => randomBytes(32).toString('hex');
  const env = { PLAYBUS_ADMIN_KEY: key(), PLAYBUS_SECRET_KEY: key() };
  const playbus = await startPlaybus({
    bin,
    env: { ...env, ...stage.env, PLAYBUS_PUBLIC_URL: 'https://playbus.example' },
  });
  try {
    const url = runningDatabase(playbus.dataFolder) ?? '';
    await plantDeadLetter(playbus.api, url);
    const scene = await setScene(playbus.api, stage.mock.url);
    const answers = await readAll(playbus.api, [...scene.reads, '/dead-letters']);
    const sql = await dump(url);
    const fixture: Fixture = { madeAt: new Date().toISOString(), env, scene, answers };
    mkdirSync(folder, { recursive: true });
    for (const [name, text] of Object.entries({
      'dump.sql': sql,
      'fixture.json': `${stringifyJson(fixture)}\n`,
    }))
      writeFileSync(join(folder, name), text.replaceAll(stage.mock.host, MOCK_HOST));
  } finally {
    await playbus.stop();
    await stage.stop();
  }
}

const [bin, version] = process.argv.slice(2);
if (!bin || !version) throw new Error("Give a release's playbus.js, and its version.");
void make(resolve(bin), join('e2e', 'stored-data', 'fixtures', version));
