import { stringifyJson } from '@playbus/contracts';
import fc from 'fast-check';
import { type Api, type Playbus, startPlaybus } from './harness';
import { expectRefusal, succeed } from './harness/assertions';
import { create, nextMoment, runSteps } from './harness/entities';
import { inNewWorkspace } from './harness/flows';

let playbus: Playbus;
let api: Api;

const FLEET = [
  { id: 'heron', title: 'Heron', properties: { length: 9, hull: 'oak', owner: { town: 'Brest' } } },
  {
    id: 'eclair',
    title: 'Éclair 100%',
    properties: { length: 12, hull: 'steel', serial: 9007199254740993n },
  },
  {
    id: 'tern',
    title: 'Tern',
    description: 'Sister of the heron',
    properties: { length: '7.5', hull: 'oak' },
  },
  { id: 'ines', title: 'Ines', profileSlug: 'person', properties: { length: 1.7 } },
];

beforeAll(async () => {
  playbus = await startPlaybus({
    env: { PLAYBUS_MAX_ITEMS: '5', PLAYBUS_MAX_OUTPUT_BYTES: '50000' },
  });
});
beforeEach(async () => {
  api = await inNewWorkspace(playbus.api);
  for (const entity of FLEET) {
    await create(api, entity);
    await nextMoment();
  }
});
afterAll(() => playbus.stop());

const list = (query: Record<string, string>) => api.get(`/entities?${new URLSearchParams(query)}`);
const idsOf = (entities: { id: string }[]) => entities.map(({ id }) => id);
const find = async (query: Record<string, string>) => idsOf((await succeed(list(query))).entities);

describe('GET /entities', () => {
  it.each([
    [{}, ['ines', 'tern', 'eclair', 'heron']],
    [{ profileSlug: 'BOATS' }, ['tern', 'eclair', 'heron']],
    [{ type: 'people' }, ['ines']],
    [{ profileSlug: 'boat', filter: 'length < 10' }, ['tern', 'heron']],
    [{ profileSlug: 'boat', filter: '9 <= length AND version > 0' }, ['eclair', 'heron']],
    [{ filter: "hull = 'oak' AND NOT owner.town = 'Brest'" }, ['tern']],
    [{ filter: '{"hull":{"$in":["steel","tin"]}}' }, ['eclair']],
    [{ filter: '{"serial":9007199254740993}' }, ['eclair']],
    [{ filter: 'serial = 9007199254740992' }, []],
    [{ filter: "title = 'Tern' OR type = 'person'" }, ['ines', 'tern']],
    [{ filter: `title = "x' OR '1'='1"` }, []],
    [{ filter: 'description IS NOT NULL AND age_days = 0' }, ['tern']],
    [{ q: 'HERON' }, ['tern', 'heron']],
    [{ q: 'éCL' }, ['eclair']],
    [{ q: 'R 100%' }, ['eclair']],
    [{ q: 'h_ron' }, []],
    [{ q: 'tern sis' }, []],
    [{ q: "o'\\ | &" }, []],
    [{ q: '%' }, ['eclair']],
    [{ q: '.*' }, []],
  ])('%j finds %j', async (query, ids) => {
    expect(await find(query)).toEqual(ids);
  });

  it('finds text in any script, and in a description too long for the index', async () => {
    await create(api, { id: 'gull', title: "ЧАЙКА o'Dawn" });
    await create(api, { id: 'log', title: 'Log', description: `${'Calm. '.repeat(400)}Squall.` });
    const found = await Promise.all(['чайка', "O'd", 'squall'].map((q) => find({ q })));
    expect(found).toEqual([['gull'], ['gull'], ['log']]);
  });

  it.each([
    'length >',
    '{"length":',
    '{"length":{"$near":3}}',
    "changed('hull')",
    'hull = {{ wood }}',
    '',
  ])('refuses the filter %j', async (filter) => {
    expectRefusal(await list({ filter }), 400, 'filter');
  });

  it('finds by range what a pass over every entity finds, as values come and go', async () => {
    const values = [
      -1e300,
      -2,
      0,
      0.1,
      '0.10',
      '7',
      7,
      9007199254740992n,
      9007199254740993n,
      10n ** 400n,
      '2027-03-01',
      '2027-03-01T01:00:00+02:00',
      'oak',
      '',
      null,
      [7],
    ];
    const value = fc.constantFrom(...values);
    const bound = fc.constantFrom(...values.slice(0, -3));
    const range = fc.dictionary(fc.constantFrom('$gt', '$gte', '$lt', '$lte'), bound, {
      minKeys: 1,
      maxKeys: 2,
    });
    let matches = 0;
    const agrees = fc.asyncProperty(
      fc.constantFrom('heron', 'eclair', 'tern'),
      value,
      range,
      async (id, length, operators) => {
        await succeed(api.patch(`/entities/${id}`, { properties: { length } }));
        const query = { profileSlug: 'boats', filter: stringifyJson({ length: operators }) };
        const found = await find(query);
        // No index of ranges serves `asOf`.
        expect(found).toEqual(await find({ ...query, asOf: '2999-01-01' }));
        matches += found.length;
      },
    );
    await fc.assert(agrees, { seed: 11, numRuns: 150 });
    expect(matches).toBeGreaterThan(30);
  });

  it('filters the past by what was true then', async () => {
    const asOf = await nextMoment();
    await api.patch('/entities/heron', { properties: { hull: 'steel' } });
    await api.delete('/entities/tern');
    await create(api, { id: 'new', properties: { hull: 'oak' } });
    expect(await find({ filter: "hull = 'oak'" })).toEqual(['new']);
    expect(await find({ filter: "hull = 'oak'", profileSlug: 'boats', asOf })).toEqual([
      'tern',
      'heron',
    ]);
  });

  it('knows when a field last changed', async () => {
    const moment = await nextMoment();
    await api.patch('/entities/heron', { properties: { hull: 'steel' } });
    await api.patch('/entities/tern', { properties: { hull: 'oak', length: 8 } });
    expect(await find({ filter: `hull_changed_at > '${moment}'` })).toEqual(['heron']);
    expect(await find({ filter: `hull_changed_at < '${moment}'` })).toEqual(['tern', 'eclair']);
    const asOf = new Date(Date.now() + 15.5 * 86_400_000).toISOString();
    expect(await find({ filter: 'days_since_hull_changed_at = 15', asOf })).toHaveLength(3);
  });

  it('pages by count and by bytes, and leaves nothing out', async () => {
    for (const size of [20_000, 20_000, 20_000, 60_000])
      await create(api, { properties: { chart: 'x'.repeat(size) } });
    const pages = [await succeed(list({ limit: '3' }))];
    while (pages.at(-1).nextCursor)
      pages.push(await succeed(list({ limit: '3', cursor: pages.at(-1).nextCursor })));
    expect(pages.map(({ total }) => total)).toEqual(pages.map(() => 8));
    const ids = pages.flatMap(({ entities }) => idsOf(entities));
    expect([ids.length, new Set(ids).size]).toEqual([8, 8]);
    for (const { entities } of pages.filter((page) => page.entities.length > 1)) {
      expect(stringifyJson(entities).length).toBeLessThan(51_000);
    }
  });
});

describe('a step', () => {
  const outputOf = async (type: string, data: object) => {
    const run = await runSteps(api, [{ type, data }]);
    expect(run).toMatchObject({ status: 'completed' });
    return run.steps.at(-1).output;
  };

  it('queries oldest first, or in the order that it asks for', async () => {
    const query = async (data: object) =>
      idsOf((await outputOf('query', { profileSlug: 'boats', ...data })).entities);
    expect(await query({ filter: { hull: 'oak' } })).toEqual(['heron', 'tern']);
    expect(await query({ orderBy: 'length', orderDir: 'asc', limit: 2 })).toEqual([
      'tern',
      'heron',
    ]);
  });

  it('fails on a query past either limit, and names it', async () => {
    for (let index = 0; index < 6; index++) await create(api, { profileSlug: 'buoy' });
    for (let index = 0; index < 3; index++)
      await create(api, { profileSlug: 'chart', properties: { scan: 'x'.repeat(20_000) } });
    const errorOf = async (profileSlug: string) =>
      (await runSteps(api, [{ type: 'query', data: { profileSlug } }])).error;
    expect(await errorOf('buoy')).toContain('PLAYBUS_MAX_ITEMS');
    expect(await errorOf('chart')).toContain('PLAYBUS_MAX_OUTPUT_BYTES');
  });

  it('finds related entities by direction, type and properties', async () => {
    for (const [targetEntityId, type] of [
      ['heron', 'owns'],
      ['heron', 'sails'],
      ['eclair', 'owns'],
      ['tern', 'sails'],
    ]) {
      await succeed(api.post('/relations', { sourceEntityId: 'ines', targetEntityId, type }));
    }
    const related = async (data: object) => {
      const { entities, relations } = await outputOf('related_entities', {
        entityId: 'ines',
        ...data,
      });
      return [idsOf(entities), relations.length];
    };
    expect(await related({})).toEqual([['heron', 'eclair', 'tern'], 4]);
    expect(await related({ direction: 'inbound' })).toEqual([[], 0]);
    expect(await related({ relationTypes: ['owns'], propertyEquals: { hull: 'oak' } })).toEqual([
      ['heron'],
      1,
    ]);
    expect(
      await related({
        propertyAnyEquals: { hull: 'oak', length: 12 },
        excludeEntityId: 'heron',
        limit: 1,
      }),
    ).toEqual([['eclair'], 1]);
  });

  it('reaches a role by its entity and slug, unless that is ambiguous', async () => {
    const role = { entityId: 'ines', facetSlug: 'captain' };
    const output = (outputType: string, config: object) => ({
      type: 'output',
      data: { outputType, config },
    });
    await runSteps(api, [
      output('facet_attach', role),
      output('facet_update', { ...role, status: 'retired' }),
    ]);
    const { entity } = await outputOf('entity_read', { entityId: 'ines' });
    expect(entity.facets).toMatchObject([{ slug: 'captain', status: 'retired' }]);

    await succeed(
      api.post('/entities/ines/facets', { profileSlug: 'captain', contextEntityId: 'tern' }),
    );
    expect((await runSteps(api, [output('facet_detach', role)])).error).toContain('facetId');
    expect((await api.get('/entities/ines/facets')).body.total).toBe(2);
  });
});
