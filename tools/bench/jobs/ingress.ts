import { createHmac } from 'node:crypto';
import { connect } from 'nats';
import { inLanes, times } from '../driver';
import { type Job, plainSteps } from '../job';

/** The yardstick of the other jobs. */
export const plainRuns: Job = {
  name: 'events over HTTP',
  size: 2000,
  worth: 1,
  prepare: async (driver, size) => {
    const id = await driver.playbook(plainSteps(driver));
    return async () => {
      await inLanes(size, (n) => driver.publish({ n }));
      await driver.runs(id, size);
    };
  },
};

function payloads(kilobytes: number, size: number): Job {
  const row = (id: number): object => ({
    id,
    code: Math.random().toFixed(16).repeat(2).slice(0, 30),
  });
  return {
    name: `events of ${kilobytes} KB, sent on whole`,
    size,
    worth: 1 + kilobytes / 10,
    prepare: async (driver, count) => {
      const body = '{{ trigger.payload.data }}';
      const id = await driver.playbook([{ tool: 'fetch', method: 'POST', url: driver.sink, body }]);
      const event = JSON.stringify({
        type: 'bench.sent',
        data: { rows: times(kilobytes * 20, row) },
      });
      return async () => {
        await inLanes(count, () => driver.post('/events', event), 8);
        await driver.runs(id, count);
      };
    },
  };
}

export const INGRESS: Job[] = [
  {
    name: 'events in batches',
    size: 2000,
    worth: 0.7,
    prepare: async (driver, size) => {
      const id = await driver.playbook(plainSteps(driver));
      return async () => {
        await driver.publishBatches(size);
        await driver.runs(id, size);
      };
    },
  },
  {
    name: 'events over NATS',
    size: 1000,
    worth: 1,
    prepare: async (driver, size) => {
      const id = await driver.playbook(plainSteps(driver));
      const { url, user, password, subjectPrefix } = await driver.post('/publishers');
      const nats = await connect({ servers: url, user, pass: password });
      const stream = nats.jetstream();
      return async () => {
        await inLanes(size, (n) => stream.publish(`${subjectPrefix}bench.sent`, `{"n":${n}}`));
        await Promise.all([nats.close(), driver.runs(id, size)]);
      };
    },
  },
  {
    name: 'signed webhooks',
    size: 1000,
    worth: 1.2,
    prepare: async (driver, size) => {
      const source = await driver.post('/webhook-sources', { name: 'shop', scheme: 'hmac' });
      const trigger = { type: 'webhook', source: 'shop' };
      const id = await driver.playbook(plainSteps(driver, 'trigger.body.n'), { trigger });
      return async () => {
        await inLanes(size, (n) => {
          const body = `{"n":${n}}`;
          const signature = createHmac('sha256', source.secret).update(body).digest('hex');
          const headers = { 'x-hub-signature-256': `sha256=${signature}` };
          return driver.send(`/api/webhooks/inbound/${source.id}`, body, headers);
        });
        await driver.runs(id, size);
      };
    },
  },
  {
    name: 'entity write to run',
    size: 1000,
    worth: 1.5,
    prepare: async (driver, size) => {
      const trigger = { type: 'data_change', collection: 'orders', on: ['create'] };
      const id = await driver.playbook(plainSteps(driver, 'trigger.record.n'), { trigger });
      return async () => {
        await inLanes(size, (n) =>
          driver.post('/entities', {
            profileSlug: 'order',
            title: `Order ${n}`,
            properties: { n },
          }),
        );
        await driver.runs(id, size);
      };
    },
  },
  payloads(10, 200),
  payloads(500, 10),
];
