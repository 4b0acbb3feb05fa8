import { type Api, eventually, type Playbus, startPlaybus } from './harness';
import { expectRefusal } from './harness/assertions';
import { create, eventsAbout, nextMoment } from './harness/entities';
import { inNewWorkspace } from './harness/flows';

let playbus: Playbus;
let api: Api;

beforeAll(async () => {
  playbus = await startPlaybus();
});
beforeEach(async () => {
  api = await inNewWorkspace(playbus.api);
});
afterAll(() => playbus.stop());

describe('an entity', () => {
  it('is created, read, changed and deleted, and keeps its history', async () => {
    const created = await api.post('/entities', {
      profileSlug: 'boat',
      title: 'Heron',
      properties: { berth: 4, hull: 'oak' },
    });
    expect(created.status).toBe(200);
    expect(created.body).toMatchObject({
      status: 'created',
      profileSlug: 'boat',
      type: 'boat',
      version: 1,
    });
    const { status: _, effectiveWorkspaceId, ...entity } = created.body;
    const path = `/entities/${entity.id}`;
    expect(effectiveWorkspaceId).toBe(entity.workspaceId);
    expect((await api.get(path)).body).toEqual(entity);

    await api.patch(path, { title: 'Grey Heron', properties: { berth: 7, flag: null } });
    await api.patch(path, { removeProperties: ['hull'] });
    const read = (await api.get(path)).body;
    expect([read.title, read.version, read.properties]).toEqual([
      'Grey Heron',
      3,
      { berth: 7, flag: null },
    ]);

    expect((await api.delete(path)).body).toEqual({ id: entity.id, status: 'deleted' });
    for (const answer of [api.get(path), api.patch(path, { title: 'x' }), api.delete(path)]) {
      expectRefusal(await answer, 404, entity.id);
    }
    const newer = (await api.get(`${path}/history?limit=3`)).body;
    const older = (await api.get(`${path}/history?cursor=${newer.nextCursor}`)).body;
    expect([newer.total, older.nextCursor]).toEqual([4, null]);
    expect(
      [...newer.history, ...older.history].map(({ version, type }) => [version, type]),
    ).toEqual([
      [4, 'entity.delete.completed'],
      [3, 'entity.update.completed'],
      [2, 'entity.update.completed'],
      [1, 'entity.create.completed'],
    ]);
    expect(older.history[0].userId).toBe(entity.userId);
  });

  it("takes Synap's names for its fields", async () => {
    const { id } = await create(api, {
      profileSlug: undefined,
      type: 'memo',
      content: 'Long text',
      source: 'cli',
    });
    const { body } = await api.patch(`/entities/${id}`, {
      preview: 'Short',
      metadata: { pinned: true },
    });
    expect(body).toMatchObject({
      profileSlug: 'memo',
      description: 'Short',
      preview: 'Short',
      properties: { content: 'Long text', pinned: true },
    });
  });

  it("takes an id of its creator's, which is free again after a deletion", async () => {
    const id = 'crm/7 ü?#%'.padEnd(200, '語');
    const path = `/entities/${encodeURIComponent(id)}`;
    await create(api, { id, title: 'First' });
    expectRefusal(
      await api.post('/entities', { id, profileSlug: 'boat', title: 'Second' }),
      409,
      id,
    );
    expect((await api.get(path)).body.title).toBe('First');
    await api.delete(path);
    await create(api, { id, title: 'Third' });
    expect((await api.get(path)).body).toMatchObject({ title: 'Third', version: 3 });
  });

  it('keeps big integers, odd keys and odd text', async () => {
    const properties =
      '{"serial":9007199254740993,"__proto__":{"a":1},"constructor":"x","note":"a\\u0000b"}';
    await api.raw(
      'POST',
      '/entities',
      `{"id":"odd","profileSlug":"boat","title":"T","properties":${properties}}`,
    );
    await api.raw(
      'PATCH',
      '/entities/odd',
      '{"properties":{"serial":9007199254740992,"__proto__":{"a":2}}}',
    );
    const { text, body } = await api.get('/entities/odd');
    expect(text).toContain('"__proto__":{"a":2}');
    expect(body.properties.serial).toBe(9007199254740992n);
    expect(body.properties.note).toBe('a\uFFFDb');
    const [, { data }] = await eventsAbout(api, 'odd');
    expect(Object.entries(data.previous)).toEqual([
      ['serial', 9007199254740993n],
      ['__proto__', { a: 1 }],
    ]);
  });

  it('can be read as it was at any moment', async () => {
    const before = await nextMoment();
    const { id, createdAt } = await create(api, { properties: { berth: 1 } });
    await nextMoment();
    const { updatedAt } = (await api.patch(`/entities/${id}`, { properties: { berth: 2 } })).body;
    await nextMoment();
    await api.delete(`/entities/${id}`);
    const at = (time: string) => api.get(`/entities/${id}?asOf=${time}`);
    expect((await at(before)).status).toBe(404);
    expect((await at(createdAt)).body.properties).toEqual({ berth: 1 });
    expect((await at(updatedAt)).body.properties).toEqual({ berth: 2 });
    expect((await at(await nextMoment())).status).toBe(404);
  });

  it("is not another workspace's to see or touch", async () => {
    await create(api, { id: 'ours', title: 'Ours' });
    const other = await inNewWorkspace(playbus.api);
    for (const answer of [
      other.get('/entities/ours'),
      other.get('/entities/ours/history'),
      other.patch('/entities/ours', { title: 'x' }),
      other.delete('/entities/ours'),
    ]) {
      expect((await answer).status).toBe(404);
    }
    expect((await other.get('/entities')).body.total).toBe(0);
    await create(other, { id: 'ours', title: 'Theirs' });
    expect((await api.get('/entities/ours')).body.title).toBe('Ours');
  });
});

describe('events', () => {
  it('carry the properties flat, and what an update changed', async () => {
    const { id } = await create(api, { title: 'Tern', properties: { berth: 4, hull: 'oak' } });
    await api.patch(`/entities/${id}`, { properties: { berth: 5, hull: 'oak', sails: 2 } });
    await api.patch(`/entities/${id}`, { title: 'Tern', properties: { berth: 5 } });
    await api.delete(`/entities/${id}`);
    const state = { profileSlug: 'boat', title: 'Tern', berth: 5, hull: 'oak', sails: 2 };
    expect((await eventsAbout(api, id)).map(({ data }) => data)).toEqual([
      { profileSlug: 'boat', title: 'Tern', berth: 4, hull: 'oak' },
      {
        ...state,
        changedKeys: ['berth', 'sails'],
        changed: { berth: true, sails: true },
        previous: { berth: 4, sails: null },
      },
      state,
    ]);
  });

  it('neither lose a property that has the name of one of their keys, nor yield to it', async () => {
    const properties = { title: 'Skipper', profileSlug: 'x', changed: 1, description: 'Tall' };
    const { id } = await create(api, { title: 'Ines', properties });
    await api.patch(`/entities/${id}`, { properties: { title: 'Admiral' } });
    expect((await eventsAbout(api, id))[1].data).toEqual({
      profileSlug: 'boat',
      title: 'Ines',
      description: 'Tall',
      shadowed: { title: 'Admiral', profileSlug: 'x', changed: 1 },
      changedKeys: ['shadowed.title'],
      changed: { shadowed: { title: true } },
      previous: { shadowed: { title: 'Skipper' } },
    });
  });

  it('can be filtered and read by `changed` and `previous`', async () => {
    const config = {
      title: 'Moved',
      body: '{{trigger.payload.data.previous.berth}} to {{trigger.payload.data.berth}}',
    };
    const saved = await api.post('/automations/create', {
      name: 'Tell of a move from berth 4',
      status: 'active',
      triggerType: 'event',
      triggerConfig: {
        eventPattern: 'entity.update.completed',
        filters: { 'changed.berth': true, 'previous.berth': 4 },
      },
      flowDefinition: {
        nodes: [{ id: 'tell', type: 'output', data: { outputType: 'notification', config } }],
        edges: [],
      },
    });
    expect(saved.body).toMatchObject({ status: 'active' });
    const { id } = await create(api, { properties: { berth: 3, changed: 'often' } });
    for (const properties of [{ berth: 4 }, { hull: 'ash' }, { berth: 9 }])
      await api.patch(`/entities/${id}`, { properties });
    await eventually(async () =>
      expect((await api.get('/notifications')).body.notifications).toMatchObject([
        { body: '4 to 9' },
      ]),
    );
  });
});

describe('bad input', () => {
  it.each([
    [{ title: undefined }, 'title'],
    [{ title: '  ' }, 'title'],
    [{ title: 7 }, 'title'],
    [{ profileSlug: undefined }, 'profileSlug'],
    [{ profileSlug: ' ' }, 'profileSlug'],
    [{ type: 'raft' }, 'type'],
    [{ id: 'x'.repeat(201) }, 'id'],
    [{ id: '..' }, 'id'],
    [{ id: 'two\nlines' }, 'id'],
    [{ properties: [1] }, 'properties'],
    [{ propertys: {} }, 'propertys'],
    [{ dedupeBy: 'serial' }, 'dedupeBy'],
  ])('%j is refused by name, and writes nothing', async (fields, field) => {
    const answer = await api.post('/entities', { profileSlug: 'boat', title: 'Tern', ...fields });
    expectRefusal(answer, 400, field);
    expect(answer.body.problems[0].path).toBe(field);
    expect((await api.get('/events?type=entity.*')).body.total).toBe(0);
  });

  it('holds an entity to the size limit, also after a merge', async () => {
    const half = 'é'.repeat(300_000);
    const tooLarge = await api.post('/entities', {
      profileSlug: 'boat',
      title: 'T',
      properties: { a: half, b: half },
    });
    expectRefusal(tooLarge, 413, 'PLAYBUS_MAX_EVENT_BYTES');
    const { id } = await create(api, { properties: { a: half } });
    expectRefusal(
      await api.patch(`/entities/${id}`, { properties: { b: half } }),
      413,
      'PLAYBUS_MAX_EVENT_BYTES',
    );
    expect(
      (await api.patch(`/entities/${id}`, { properties: { a: `${half}!` } })).body.version,
    ).toBe(2);
  });

  it('names a bad cursor or moment', async () => {
    const { id } = await create(api);
    expectRefusal(await api.get('/entities?cursor=nonsense'), 400, 'cursor');
    expectRefusal(await api.get(`/entities/${id}/history?cursor=9`), 400, 'cursor');
    expectRefusal(await api.get(`/entities/${id}?asOf=yesterday`), 400, 'asOf');
  });
});

describe('an Idempotency-Key', () => {
  const keyed = (key: string) => api.withHeaders({ 'idempotency-key': key });

  it('makes a repeated write happen once, with the first answer', async () => {
    const answers = await Promise.all(
      [1, 2, 3].map(() => create(keyed('c'), { properties: { berth: 1 } })),
    );
    const [{ id }] = answers;
    expect(answers).toEqual([answers[0], answers[0], answers[0]]);

    const move = () => keyed('u').patch(`/entities/${id}`, { properties: { berth: 2 } });
    const moved = await move();
    await api.patch(`/entities/${id}`, { properties: { berth: 3 } });
    expect((await move()).body).toEqual(moved.body);
    expect((await api.get(`/entities/${id}`)).body.properties).toEqual({ berth: 3 });

    const remove = () => keyed('d').delete(`/entities/${id}`);
    expect([(await remove()).status, (await remove()).status]).toEqual([200, 200]);
    await create(keyed('c'), { properties: { berth: 1 } });
    expect((await api.get('/entities')).body.total).toBe(0);
  });

  it('does not take a repeat for a clash of ids', async () => {
    expect(await create(keyed('c'), { id: 'tern' })).toEqual(
      await create(keyed('c'), { id: 'tern' }),
    );
  });
});

it('changes several entities at once, each with its own verdict', async () => {
  await create(api, { id: 'tern', properties: { berth: 1 } });
  await create(api, { id: 'gull', properties: { berth: 2 } });
  const patch = { properties: { berth: 9 } };
  const items = ['tern', 'gull', 'skua'].map((id) => ({ id, patch, expected: { berth: 1 } }));
  const send = (body: object, by = api) => by.post('/entities/batch-update', body);
  const verdicts = [
    { id: 'tern', verdict: 'execute' },
    { id: 'gull', verdict: 'skip', code: 'entity_changed' },
    { id: 'skua', verdict: 'skip', code: 'entity_not_found' },
  ];
  expect((await send({ items, validate: true })).body).toMatchObject({
    items: verdicts,
    applied: [],
  });
  expectRefusal(
    await send({ items: [items[0], { id: 'gull', patch: { titel: 'A' } }] }),
    400,
    'titel',
  );
  expectRefusal(await send({ items: [items[0], items[0]] }), 400, 'twice');
  expect((await api.get('/entities/tern')).body.version).toBe(1);

  const keyed = api.withHeaders({ 'idempotency-key': 'batch' });
  const { body } = await send({ items }, keyed);
  expect(body).toMatchObject({ items: verdicts, applied: ['tern'] });
  expect((await send({ items }, keyed)).body).toEqual(body);
  expect((await api.get('/entities?filter=berth = 9')).body.total).toBe(1);
});

it('refuses a filter that reads through a link, but not one on a nested property', async () => {
  await create(api, { id: 'ada', profileSlug: 'skipper', properties: { rank: 1 } });
  await create(api, { id: 'tern', profileSlug: 'boat', properties: { owner_id: 'ada' } });
  await api.post('/relations', { sourceEntityId: 'ada', targetEntityId: 'tern', type: 'sails' });
  const find = (filter: string) => api.get(`/entities?profileSlug=boats&filter=${filter} = 1`);
  expectRefusal(await find('owner.rank'), 400, 'owner_id IN');
  expectRefusal(await find('skipper.rank'), 400, 'related_entities');
  expect((await find('properties.owner.rank')).body.total).toBe(0);
  expect((await find('owner.rank IS NULL OR rank')).body.total).toBe(1);
  expect((await find('engine.rank')).body.total).toBe(0);
  await create(api, { profileSlug: 'boat', properties: { owner: { rank: 1 } } });
  expect((await find('owner.rank')).body.total).toBe(1);
});
