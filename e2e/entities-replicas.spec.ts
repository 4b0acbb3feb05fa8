import { randomBytes } from 'node:crypto';
import * as entities from '@playbus/entities';
import { readSettings, type RunningService } from '@playbus/service';
import { type Api, type Playbus, startPlaybus } from './harness';
import { succeed } from './harness/assertions';
import { create } from './harness/entities';
import { inNewWorkspace } from './harness/flows';

let playbus: Playbus;
let replica: RunningService;
let api: Api;

beforeAll(async () => {
  const PLAYBUS_SECRET_KEY = randomBytes(32).toString('hex');
  playbus = await startPlaybus({ separate: true, env: { PLAYBUS_SECRET_KEY } });
  const settings = readSettings({
    PLAYBUS_DATABASE_URL: playbus.servers!.databaseUrl,
    PLAYBUS_NATS_URL: playbus.servers!.natsUrl,
    PLAYBUS_SECRET_KEY,
    PLAYBUS_LOG_LEVEL: 'error',
  });
  replica = await entities.start(settings, {});
});
beforeEach(async () => {
  api = await inNewWorkspace(playbus.api);
});
afterAll(async () => {
  await replica.stop();
  await playbus.stop();
});

const atOnce = <Result>(count: number, task: (index: number) => Promise<Result>) =>
  Promise.all(Array.from({ length: count }, (_, index) => task(index)));

describe('with two replicas of the entities service', () => {
  it('creates one entity for each value of dedupeBy', async () => {
    const enter = (index: number) =>
      create(api, {
        profileSlug: index % 2 ? 'boat' : 'Boats',
        properties: { sail: index % 5 },
        dedupeBy: 'sail',
      });
    const answers = await atOnce(100, enter);
    expect(answers.filter(({ status }) => status === 'created')).toHaveLength(5);
    expect(new Set(answers.map(({ id }) => id)).size).toBe(5);
    expect((await api.get('/entities')).body.total).toBe(5);

    await api.delete(`/entities/${answers[0].id}`);
    expect((await enter(0)).status).toBe('created');
  });

  it('gives an id to one of those who want it', async () => {
    const answers = await atOnce(20, () =>
      api.post('/entities', { id: 'tern', profileSlug: 'boat', title: 'Tern' }),
    );
    expect(answers.map(({ status }) => status).sort()).toEqual([200, ...Array(19).fill(409)]);
  });

  it('loses none of many updates to one entity', async () => {
    const { id } = await create(api);
    await atOnce(200, (index) =>
      succeed(api.patch(`/entities/${id}`, { properties: { [`log${index}`]: index } })),
    );
    const { body } = await api.get(`/entities/${id}`);
    expect([body.version, Object.keys(body.properties).length]).toEqual([201, 200]);
  });

  it('makes one relation and one role of many alike', async () => {
    const [a, b] = await atOnce(2, () => create(api));
    await atOnce(20, () =>
      succeed(api.post('/relations', { sourceEntityId: a.id, targetEntityId: b.id, type: 'tows' })),
    );
    await atOnce(20, () => succeed(api.post(`/entities/${a.id}/facets`, { profileSlug: 'tug' })));
    expect((await api.get('/relations')).body.total).toBe(1);
    expect((await api.get(`/entities/${a.id}/facets`)).body.total).toBe(1);
  });

  it('leaves no relation to an entity that is deleted meanwhile', async () => {
    const yard = await create(api);
    for (let round = 0; round < 10; round++) {
      const { id } = await create(api);
      const answers = await atOnce(12, (index) =>
        index === 5
          ? api.delete(`/entities/${id}`)
          : api.post('/relations', {
              sourceEntityId: yard.id,
              targetEntityId: id,
              type: `job${index}`,
            }),
      );
      expect(answers[5].status).toBe(200);
      expect(answers.filter(({ status }) => status !== 200 && status !== 404)).toEqual([]);
    }
    expect((await api.get('/relations')).body.total).toBe(0);
  });
});
