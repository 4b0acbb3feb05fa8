// `npm run bench -- [--only <text>] [--stored N] [--bin FILE]`: docs/performance.md has the method.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { runningDatabase } from '@playbus/local-servers';
import { Pool } from 'undici';
import { startPlaybus } from '../../e2e/harness/playbus';
import { Driver } from './driver';
import type { Job } from './job';
import { DEFINITIONS } from './jobs/definitions';
import { FLOWS } from './jobs/flows';
import { HISTORY } from './jobs/history';
import { INGRESS, plainRuns } from './jobs/ingress';
import { timeLists } from './lists';
import { fill, timeRebuild } from './stored';
import { timeJob } from './timing';

const JOBS = [plainRuns, ...INGRESS, ...FLOWS, ...HISTORY, ...DEFINITIONS];
const YARDSTICK_RUNS = plainRuns.size * 10;

async function plainRate(driver: Driver): Promise<number> {
  return Math.round((YARDSTICK_RUNS * 1000) / (await timeJob(driver, plainRuns, YARDSTICK_RUNS)));
}

/** `distance` is what an item of the large input cost, over what it should. */
async function rank(driver: Driver, jobs: Job[], runsPerSecond: number): Promise<void> {
  const rows = [];
  for (const job of jobs) {
    console.error(job.name);
    const { name, size, worth } = job;
    const small = await timeJob(driver, job, size);
    const large = await timeJob(driver, job, size * 10);
    const perSecond = Math.round((size * 10_000) / large);
    rows.push({
      job: name,
      items: size,
      ms: Math.round(small),
      'ms for 10x': Math.round(large),
      'items/s': perSecond,
      distance: Number((runsPerSecond / perSecond / worth).toFixed(1)),
    });
  }
  console.table(rows.sort((left, right) => right.distance - left.distance));
}

async function withStored(root: Driver, count: number, databaseUrl: string): Promise<void> {
  const driver = await root.inNewWorkspace();
  const playbookId = await fill(driver, count, databaseUrl);
  console.log(`With ${count} more runs and entities: ${await plainRate(root)} plain runs a second`);
  console.table(await timeLists(driver, playbookId));
}

async function main(): Promise<void> {
  const { only, stored, bin } = parseArgs({
    args: process.argv.slice(2),
    options: {
      only: { type: 'string', default: '' },
      stored: { type: 'string', default: '100000' },
      bin: { type: 'string', default: 'dist/playbus.js' },
    },
  }).values;
  if (!/^\d+(,\d+)*$/.test(stored))
    throw new Error('--stored takes numbers, such as 10000,100000.');
  const sink = createServer((request, response) =>
    request.resume().on('end', () => response.end()),
  );
  await once(sink.listen(0, '127.0.0.1'), 'listening');
  const playbus = await startPlaybus({ bin: resolve(bin) });
  const driver = new Driver(
    new Pool(playbus.url, { headersTimeout: 0 }),
    { authorization: `Bearer ${playbus.adminKey}` },
    `http://127.0.0.1:${(sink.address() as AddressInfo).port}/`,
  );
  try {
    await timeJob(driver, plainRuns, YARDSTICK_RUNS / 4);
    const runsPerSecond = await plainRate(driver);
    console.log(`${runsPerSecond} plain runs a second`);
    const jobs = JOBS.filter(({ name }) => name.includes(only));
    if (jobs.length > 0) await rank(driver, jobs, runsPerSecond);
    if (!'lists, rebuild'.includes(only)) return;
    const databaseUrl = runningDatabase(playbus.dataFolder) as string;
    for (const count of stored.split(',')) {
      await withStored(driver, Number(count), databaseUrl);
      if (only !== 'lists') console.log('Rebuild, in ms:', await timeRebuild(driver));
    }
  } finally {
    await playbus.stop();
  }
}

void main().then(
  () => process.exit(0),
  (error: Error) => (console.error(error.message), process.exit(1)),
);
