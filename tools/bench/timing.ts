import type { Driver } from './driver';
import type { Job } from './job';

export async function millisecondsOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export async function timeJob(driver: Driver, job: Job, size: number): Promise<number> {
  return millisecondsOf(await job.prepare(await driver.inNewWorkspace(), size));
}
