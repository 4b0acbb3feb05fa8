import { SERVICE_NAMES } from '@playbus/contracts';
import type { Driver } from './driver';
import { importCustomers, runLive } from './jobs/history';
import { millisecondsOf } from './timing';

/** What the console's pages ask for. */
const LISTS = [
  '/stats',
  '/activity?countUpTo=10000',
  '/proposals?countUpTo=10000',
  '/actions?countUpTo=10000',
  '/notifications?countUpTo=10000',
  '/runs?countUpTo=10000',
  '/runs?status=completed&countUpTo=10000',
  '/runs?status=failed&countUpTo=10000',
  '/runs?q=nothing&countUpTo=10000',
  '/playbooks?countUpTo=10000',
  '/focus-sessions?countUpTo=10000',
  '/kinds',
  '/entities?profileSlug=customer&countUpTo=10000',
  '/entities?profileSlug=customer&q=nobody&countUpTo=10000',
  '/events?countUpTo=10000',
  '/events?type=bench.*&countUpTo=10000',
  '/dead-letters?countUpTo=10000',
];

/** Gives the workspace `count` finished runs and as many entities, through the API. */
export async function fill(driver: Driver, count: number): Promise<void> {
  await importCustomers(driver, count);
  await runLive(driver, count);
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
