import { type Driver, inLanes, times } from '../driver';
import { type Job, plainSteps } from '../job';

const MONTH_MS = 29 * 24 * 60 * 60 * 1000;
const LINES_A_REQUEST = 100_000;

/** Imports `count` lines, spread over the last month. */
async function importLines(
  driver: Driver,
  count: number,
  line: (n: number) => object,
): Promise<void> {
  const start = Date.now() - MONTH_MS;
  for (let sent = 0; sent < count; sent += LINES_A_REQUEST) {
    const lines = times(Math.min(LINES_A_REQUEST, count - sent), (index) => {
      const time = new Date(start + ((sent + index) * MONTH_MS) / count);
      return JSON.stringify({ time, ...line(sent + index) });
    });
    await driver.post('/import', lines.join('\n'));
  }
}

function importEvents(driver: Driver, count: number): Promise<void> {
  return importLines(driver, count, (n) => ({ type: 'bench.sent', data: { n } }));
}

export function importCustomers(driver: Driver, count: number): Promise<void> {
  return importLines(driver, count, (n) => {
    const properties = { n, email: `customer${n}@example.com` };
    return { entity: { id: `c${n}`, profileSlug: 'customer', title: `Customer ${n}`, properties } };
  });
}

async function imported(driver: Driver, size: number): Promise<string> {
  await importEvents(driver, size);
  return driver.playbook(plainSteps(driver));
}

export async function runLive(driver: Driver, size: number): Promise<string> {
  const playbookId = await driver.playbook(plainSteps(driver));
  await driver.publishBatches(size);
  await driver.runs(playbookId, size);
  return playbookId;
}

/** `makePast` gives the playbook that each of its events fires. */
function over(makePast: typeof imported, path: string, wish: object = {}): Job['prepare'] {
  return async (driver, size) => {
    const playbookId = await makePast(driver, size);
    return async () => {
      const { id } = await driver.post(path, { playbookId, ...wish });
      const { fires, matched = fires } = await driver.completion(`${path}/${id}`);
      if (matched !== size) throw new Error(`${matched} of ${size} events fired.`);
    };
  };
}

const EVER = { since: '2000-01-01' };

export const HISTORY: Job[] = [
  {
    name: 'import of events',
    size: 10_000,
    worth: 0.1,
    prepare: async (driver, size) => () => importEvents(driver, size),
  },
  {
    name: 'import of entities',
    size: 2000,
    worth: 0.25,
    prepare: async (driver, size) => () => importCustomers(driver, size),
  },
  { name: 'simulation', size: 10_000, worth: 0.1, prepare: over(imported, '/simulations') },
  {
    name: 'dry replay of imported events',
    size: 10_000,
    worth: 0.05,
    prepare: over(imported, '/replays', { ...EVER, backfill: true }),
  },
  {
    name: 'dry replay of events that had runs',
    size: 6000,
    worth: 0.05,
    prepare: over(runLive, '/replays', EVER),
  },
  {
    name: '200 queries, by entities stored',
    size: 2000,
    worth: 0.03,
    prepare: async (driver, size) => {
      await importCustomers(driver, size);
      const filter = (n: number): string =>
        encodeURIComponent(`email = 'customer${n}@example.com'`);
      return () =>
        inLanes(200, (n) => driver.get(`/entities?profileSlug=customer&filter=${filter(n)}`), 1);
    },
  },
];
