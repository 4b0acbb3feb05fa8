import { type Api, type Playbus, startPlaybus } from './harness';
import { expectRefusal, succeed } from './harness/assertions';
import { create, eventsAbout, nextMoment } from './harness/entities';
import { inNewWorkspace } from './harness/flows';

let playbus: Playbus;
let api: Api;

beforeAll(async () => {
  playbus = await startPlaybus();
});
beforeEach(async () => {
  api = await inNewWorkspace(playbus.api);
  for (const id of ['ines', 'heron', 'yard']) await create(api, { id, title: id });
});
afterAll(() => playbus.stop());

const relate = (sourceEntityId: string, type: string, targetEntityId: string, more = {}) =>
  api.post('/relations', { sourceEntityId, type, targetEntityId, ...more });
const attach = (id: string, profileSlug: string, more = {}) =>
  api.post(`/entities/${id}/facets`, { profileSlug, ...more });
const relationTypes = async (query: string) =>
  (await succeed(api.get(`/relations?${query}`))).relations.map(({ type }) => type).sort();

describe('a relation', () => {
  it('is created once, listed from either end and deleted', async () => {
    const owns = await succeed(relate('ines', 'owns', 'heron', { metadata: { share: 0.5 } }));
    expect(owns.status).toBe('created');
    expect((await relate('ines', 'owns', 'heron')).body).toEqual({ ...owns, status: 'skipped' });
    await succeed(relate('heron', 'moored_at', 'yard'));

    expect(await relationTypes('entityId=heron')).toEqual(['moored_at', 'owns']);
    expect(await relationTypes('entityId=heron&direction=inbound')).toEqual(['owns']);
    expect(await relationTypes('type=moored_at')).toEqual(['moored_at']);

    await succeed(api.delete(`/relations/${owns.id}`));
    expectRefusal(await api.delete(`/relations/${owns.id}`), 404, owns.id);
    expect(await relationTypes('')).toEqual(['moored_at']);
    const data = {
      relationId: owns.id,
      relationType: 'owns',
      sourceEntityId: 'ines',
      targetEntityId: 'heron',
      metadata: { share: 0.5 },
    };
    expect(await eventsAbout(api, owns.id)).toMatchObject([
      { type: 'relation.create.completed', data },
      { type: 'relation.delete.completed', data },
    ]);
    expect((await relate('ines', 'owns', 'heron')).body.status).toBe('created');
  });

  it('makes its ends connections of each other, each listed once', async () => {
    await relate('ines', 'owns', 'heron');
    await relate('heron', 'sailed_by', 'ines');
    await relate('heron', 'moored_at', 'yard');
    const connections = async (query: string) =>
      Object.fromEntries(
        (await succeed(api.get(`/entities/heron/connections?${query}`))).connections.map(
          ({ entity, relations }) => [entity.title, relations.map(({ type }) => type).sort()],
        ),
      );
    expect(await connections('')).toEqual({ ines: ['owns', 'sailed_by'], yard: ['moored_at'] });
    expect(await connections('direction=inbound')).toEqual({ ines: ['owns'] });
    expect(await connections('type=moored_at')).toEqual({ yard: ['moored_at'] });
  });
});

describe('a role', () => {
  it('is attached once, changed and detached', async () => {
    const { created, ...role } = await succeed(
      attach('yard', 'supplier', { properties: { terms: 30 } }),
    );
    expect([created, role.status]).toEqual([true, 'active']);
    expect((await attach('yard', 'Suppliers')).body).toEqual({ ...role, created: false });

    const change = { status: 'paused', properties: { reason: 'late' } };
    await succeed(api.patch(`/facets/${role.id}`, change));
    await succeed(api.patch(`/facets/${role.id}`, change));
    expect((await api.get('/entities/yard/facets')).body.facets).toMatchObject([
      { slug: 'supplier', status: 'paused', properties: { terms: 30, reason: 'late' } },
    ]);

    await succeed(api.delete(`/facets/${role.id}`));
    expectRefusal(await api.delete(`/facets/${role.id}`), 404, role.id);
    expectRefusal(await api.patch(`/facets/${role.id}`, change), 404, role.id);
    expect(await eventsAbout(api, role.id)).toMatchObject([
      {
        type: 'entity_facet.attach.completed',
        data: { entityId: 'yard', profileSlug: 'supplier' },
      },
      {
        type: 'entity_facet.update.completed',
        data: { status: 'paused', previousStatus: 'active' },
      },
      { type: 'entity_facet.detach.completed' },
    ]);
    expect((await attach('yard', 'supplier')).body).toMatchObject({
      created: true,
      status: 'active',
    });
  });

  it('is played once in each context', async () => {
    await succeed(attach('ines', 'captain', { contextEntityId: 'heron', status: 'acting' }));
    await succeed(attach('ines', 'captain', { contextEntityId: 'yard' }));
    expect((await api.get('/entities/ines/facets')).body.total).toBe(2);
  });
});

it('ends the relations and roles of a deleted entity, which the past still shows', async () => {
  await relate('ines', 'owns', 'heron');
  await relate('heron', 'tows', 'heron');
  await relate('ines', 'works_at', 'yard');
  await attach('heron', 'ferry');
  await attach('ines', 'captain', { contextEntityId: 'heron' });
  await attach('ines', 'member');
  const asOf = await nextMoment();
  await succeed(api.delete('/entities/heron'));
  await create(api, { id: 'heron' });

  expect(await relationTypes('')).toEqual(['works_at']);
  expect((await api.get('/entities/heron/facets')).body.facets).toEqual([]);
  expect((await api.get('/entities/ines/facets')).body.facets).toMatchObject([{ slug: 'member' }]);
  expect((await api.get('/events?type=relation.delete.completed')).body.total).toBe(2);
  expect((await api.get('/events?type=entity_facet.detach.completed')).body.total).toBe(2);

  expect(await relationTypes(`entityId=heron&asOf=${asOf}`)).toEqual(['owns', 'tows']);
  expect((await api.get(`/entities/ines/facets?asOf=${asOf}`)).body.total).toBe(2);
  expect(
    (await api.get(`/entities/ines/connections?type=owns&asOf=${asOf}`)).body.connections,
  ).toMatchObject([{ entity: { title: 'heron' } }]);
});

it('refuses bad input by name, and writes nothing', async () => {
  expectRefusal(await relate('nobody', 'owns', 'heron'), 404, 'sourceEntityId');
  expectRefusal(await relate('ines', 'owns', 'nothing'), 404, 'targetEntityId');
  expectRefusal(await relate('ines', ' ', 'heron'), 400, 'type');
  expectRefusal(await relate('ines', 'owns', 'heron', { metadata: 'x' }), 400, 'metadata');
  expectRefusal(
    await relate('ines', 'owns', 'heron', { metadata: { a: 'x'.repeat(1_100_000) } }),
    413,
    'PLAYBUS_MAX_EVENT_BYTES',
  );
  expectRefusal(await api.get('/relations?direction=inbound'), 400, 'entityId');
  expectRefusal(await attach('nobody', 'captain'), 404, 'nobody');
  expectRefusal(
    await attach('ines', 'captain', { contextEntityId: 'nothing' }),
    404,
    'contextEntityId',
  );
  expectRefusal(await api.post('/entities/ines/facets', {}), 400, 'profileSlug');
  expect((await api.get('/events?type=relation.*')).body.total).toBe(0);
  expect((await api.get('/events?type=entity_facet.*')).body.total).toBe(0);
});

it("answers 404 for another workspace's ids", async () => {
  const relation = await succeed(relate('ines', 'owns', 'heron'));
  const role = await succeed(attach('ines', 'member'));
  api = await inNewWorkspace(playbus.api);
  const answers = await Promise.all([
    relate('ines', 'owns', 'heron'),
    attach('ines', 'member'),
    api.get('/relations?entityId=ines'),
    api.get('/entities/ines/connections'),
    api.get('/entities/ines/facets'),
    api.delete(`/relations/${relation.id}`),
    api.patch(`/facets/${role.id}`, { status: 'gone' }),
    api.delete(`/facets/${role.id}`),
  ]);
  expect(new Set(answers.map(({ status }) => status))).toEqual(new Set([404]));
});

it('answers a repeat under an Idempotency-Key as it did the first time', async () => {
  const plain = api;
  const twice = async (key: string, write: () => ReturnType<Api['get']>) => {
    api = plain.withHeaders({ 'idempotency-key': key });
    const first = await succeed(write());
    expect(await succeed(write())).toEqual(first);
    return first;
  };
  const relation = await twice('relate', () => relate('ines', 'owns', 'heron'));
  const role = await twice('attach', () => attach('ines', 'member'));
  await twice('unrelate', () => api.delete(`/relations/${relation.id}`));
  await twice('detach', () => api.delete(`/facets/${role.id}`));
});
