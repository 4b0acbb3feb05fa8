import { setTimeout as sleep } from 'node:timers/promises';
import { type Driver, inLanes, times } from '../driver';
import { type Job, plainSteps } from '../job';
import { importCustomers } from './history';

function flow(name: string, worth: number, steps: (driver: Driver) => object[]): Job {
  return {
    name,
    size: 500,
    worth,
    prepare: async (driver, size) => {
      const id = await driver.playbook(steps(driver));
      return async () => {
        await driver.publishBatches(size);
        await driver.runs(id, size);
      };
    },
  };
}

async function pendingIds(driver: Driver): Promise<string[]> {
  const ids: string[] = [];
  for (let after = ''; ;) {
    const { proposals, nextCursor } = await driver.get(`/proposals?limit=500${after}`);
    for (const { id } of proposals) ids.push(id);
    if (!nextCursor) return ids;
    after = `&cursor=${encodeURIComponent(nextCursor)}`;
  }
}

export const FLOWS: Job[] = [
  flow('a flow of 20 steps, 2 of them calls', 1.5, (driver) => [
    ...plainSteps(driver),
    ...times(14, (index) => ({ set: { [`sum${index}`]: `{{ twice + ${index} }}` } })),
    ...plainSteps(driver),
  ]),
  flow('a flow that creates and updates an entity', 2, () => [
    {
      id: 'made',
      tool: 'entity_create',
      profileSlug: 'order',
      title: 'Order {{ trigger.payload.data.n }}',
    },
    { tool: 'entity_update', entityId: '{{ steps.made.entityId }}', properties: { paid: true } },
  ]),
  {
    name: 'a draft for each record, under rate limits',
    size: 300,
    worth: 1.5,
    prepare: async (driver, size) => {
      await importCustomers(driver, size);
      const guardrails = {
        rate_limit_per_recipient: '1/week',
        rate_limit_per_user: `${size / 2}/day`,
      };
      const id = await driver.playbook(
        [
          { tool: 'query_collection', collection: 'customers' },
          {
            tool: 'draft_for_approval',
            recipient: '{{ customer.email }}',
            subject: 'Hello',
            body: 'Dear {{ customer.title }}',
          },
        ],
        { guardrails },
      );
      return async () => {
        await driver.publish({});
        await driver.runs(id, 1);
      };
    },
  },
  {
    name: 'approval to resumed run',
    size: 200,
    worth: 2,
    prepare: async (driver, size) => {
      const id = await driver.playbook([{ approve: 'Go on?' }, ...plainSteps(driver)]);
      await driver.publishBatches(size);
      await driver.runs(id, size, 'waiting_for_approval');
      const ids = await pendingIds(driver);
      return async () => {
        await inLanes(size, (index) => driver.post(`/proposals/${ids[index]}/approve`));
        await driver.runs(id, size);
      };
    },
  },
  {
    name: 'timers that fall due together',
    size: 1000,
    worth: 0.4,
    prepare: async (driver, size) => {
      const dueAt = Date.now() + 1000 + size / 2;
      const id = await driver.playbook([{ wait: { until: new Date(dueAt).toISOString() } }]);
      await driver.publishBatches(size);
      await sleep(dueAt - Date.now());
      return () => driver.runs(id, size);
    },
  },
];
