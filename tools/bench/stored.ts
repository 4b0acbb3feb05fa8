import { SERVICE_NAMES } from '@playbus/contracts';
import type { Driver } from './driver';
import { plainSteps } from './job';
import { importCustomers } from './jobs/history';
import { millisecondsOf } from './timing';

/** What the console's pages ask for. */
const LISTS = [
  '/stats',
  '/activity',
  '/proposals',
  '/actions',
  '/notifications',
  '/runs',
  '/runs?status=completed',
  '/runs?status=failed',
  '/runs?q=nothing',
  '/playbooks',
  '/focus-sessions',
  '/kinds',
  '/entities?profileSlug=customer',
  '/entities?profileSlug=customer&q=nobody',
  '/events',
  '/events?type=bench.*',
  '/dead-letters',
];

/** Gives the workspace `count` finished runs and as many entities, through the API. */
export async function fill(driver: Driver, count: number): Promise<void> {
  await importCustomers(driver, count);
  const id = await driver.playbook(plainSteps(driver));
  await driver.publishBatches(count);
  await driver.runs(id, count);
}

/** The median of five, in milliseconds, slowest first. */
export async function timeLists(driver: Driver): Promise<{ list: string; ms: number }[]> {
  const rows = [];
  for (const list of LISTS) {
    const samples = [];
    while (samples.length < 5) samples.push(await millisecondsOf(() => driver.get(list)));
    rows.push({ list, ms: Math.round(samples.sort((left, right) => left - right)[2] as number) });
  }
  return rows.sort((left, right) => right.ms - left.ms);
}

/** Of every service, in milliseconds. */
export function timeRebuild(driver: Driver): Promise<number> {
  return millisecondsOf(async () => {
    for (const service of SERVICE_NAMES) {
      await driver.post('/rebuilds', { service });
      await driver.completion(`/rebuilds/${service}`);
    }
  });
}
