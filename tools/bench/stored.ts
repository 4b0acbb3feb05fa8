import { SERVICE_NAMES } from '@playbus/contracts';
import type { Driver } from './driver';
import { importCustomers, runLive } from './jobs/history';
import { printGrowth } from './sizes';
import { millisecondsOf } from './timing';

/** Gives the workspace `count` entities and as many finished runs, and resolves with their playbook. */
export async function fill(driver: Driver, count: number, databaseUrl: string): Promise<string> {
  await printGrowth(databaseUrl, { item: 'entity', count }, () => importCustomers(driver, count));
  return printGrowth(databaseUrl, { item: 'run', count }, () => runLive(driver, count));
}

/** In milliseconds, by service. */
export async function timeRebuild(driver: Driver): Promise<Record<string, number>> {
  const times: Record<string, number> = {};
  for (const service of SERVICE_NAMES) {
    const rebuild = async (): Promise<void> => {
      await driver.post('/rebuilds', { service });
      await driver.completion(`/rebuilds/${service}`);
    };
    times[service] = Math.round(await millisecondsOf(rebuild));
  }
  return times;
}
