import { type Json, type JsonObject, parseJson, stringifyJson } from '@playbus/contracts';
import { bind, type ClosedFilter, compileFilter, EvaluationFailure } from '@playbus/expressions';
import { filterSql, kindKey, orderSql, parseFilter, type SqlTarget } from '@playbus/expressions';
import { compileValue } from '@playbus/expressions';
import { patternRegex } from '@playbus/triggers';
import fc from 'fast-check';
import { Client } from 'pg';
import { startServers, type TestServers } from './harness/servers';

const now = Date.parse('2027-03-10T12:00:00.000Z');
const seed = 20270310;

const columns = {
  id: 'record.id',
  title: 'record.title',
  profileSlug: 'record.profile_slug',
  kind: 'record.kind',
  createdAt: 'record.created_at',
  updatedAt: 'record.created_at',
  properties: 'record.properties',
  changedAt: 'record.changed_at',
  others: { description: 'record.description' },
};

let servers: TestServers;
let database: Client;

beforeAll(async () => {
  servers = await startServers();
  database = new Client(servers.databaseUrl);
  await database.connect();
  // Neither the session's zone nor a column's collation may change an answer.
  await database.query(`
    SET timezone = 'Pacific/Chatham';
    CREATE TABLE records (
      id text PRIMARY KEY, title text COLLATE "und-x-icu", profile_slug text, kind text,
      description text, created_at timestamptz, properties jsonb, changed_at jsonb);
    CREATE INDEX by_kind ON records (kind);
    CREATE INDEX by_property ON records USING gin (properties jsonb_path_ops)`);
}, 120_000);

afterAll(async () => {
  await database?.end();
  await servers?.stop();
});

function entity(id: number, properties: JsonObject, rest: JsonObject = {}): JsonObject {
  const createdAt = new Date(now - id * 40_000_123).toISOString();
  const base = { title: 'Untitled', profileSlug: 'deal', description: null, changedAt: {} };
  return { id: `e${id}`, ...base, createdAt, updatedAt: createdAt, properties, ...rest };
}

async function store(entities: JsonObject[]) {
  const rows = entities.map((one) => ({ ...one, kind: kindKey(one.profileSlug as string) }));
  await database.query('TRUNCATE records');
  await database.query(
    `INSERT INTO records SELECT e->>'id', e->>'title', e->>'profileSlug', e->>'kind',
       e->>'description', (e->>'createdAt')::timestamptz, e->'properties', e->'changedAt'
     FROM jsonb_array_elements($1) AS e`,
    [stringifyJson(rows)],
  );
}

/** Goes through JSON, as a filter does on its way to the entities service. */
function close(filter: string | JsonObject, x: Json = null): ClosedFilter {
  const { tree, problems } = parseFilter(filter);
  expect(problems).toEqual([]);
  const closed = bind(tree, { lookup: (name) => (name === 'x' ? x : undefined), now });
  if (closed instanceof EvaluationFailure) throw new Error(closed.message);
  return parseJson(stringifyJson(closed)) as unknown as ClosedFilter;
}

async function run(statement: (target: SqlTarget) => string) {
  const values: unknown[] = [];
  const text = statement({ columns, bind: (value) => `$${values.push(value)}` });
  return (await database.query({ text, values, rowMode: 'array' })).rows.flat();
}

async function inSql(closed: ClosedFilter) {
  const select = (target) => `SELECT id FROM records record WHERE ${filterSql(closed, target)}`;
  return (await run(select)).sort();
}

function inMemory(closed: ClosedFilter, entities: JsonObject[]) {
  return entities
    .filter(compileFilter(closed))
    .map(({ id }) => id)
    .sort();
}

describe('one truth table', () => {
  const scalar = fc.oneof(
    fc.constantFrom<Json>(null, true, false, '', 'a', 'B', 'é', '\uFFFD', '😀', 'a%', 'a\\', 'e1'),
    fc.constantFrom<Json>('deal', '5', '+5', '05.50', '-0', '1e3', '5\n', '٥', '9007199254740993'),
    fc.constantFrom<Json>(0, 1, -1, 5, 0.1, 0.2, 2 ** -22, 1e23, 1e-200, 1e300, 10n ** 23n),
    fc.constantFrom<Json>(2n ** 53n + 1n, 2n ** 53n, 10n ** 400n),
    fc.integer({ min: -3, max: 6 }),
    fc.integer({ min: -999, max: 999 }).map((hundredths) => hundredths / 100),
    fc.constantFrom<Json>(
      ...['2027-03-10', '2027-03-09', '2027-13-45', '2027-02-29', '2028-02-29', '1900-02-29'],
      ...['0000-01-01', '0001-01-01T00:00+15', '9999-12-31T23:59:59.9999999Z', '1969-12-31 23:59'],
      ...['2027-03-10T12:00:00.000Z', '2027-03-10T14:00+0200', '2027-03-10T06:30:00.0009-05:30'],
      ...['2027-03-10T24:00', '2027-03-10T12:00', '2027-03-10T12:00:00.5', '2027-03-10T12:00+16'],
    ),
  );
  const inner = fc.dictionary(fc.constantFrom('k', '0', 'length'), scalar);
  const flat = fc.oneof(scalar, scalar, inner, fc.array(scalar, { maxLength: 3 }));
  const value = fc.oneof(scalar, scalar, flat, fc.array(flat, { maxLength: 3 }));
  const names = fc.constantFrom('type', 'description', 'age_days', '__proto__', 'title');
  const entities = fc
    .sample(
      fc.record({
        some: fc.record({ a: value, b: value }, { requiredKeys: [] }),
        odd: fc.dictionary(names, scalar, { maxKeys: 1 }),
        title: scalar.map(String),
        profileSlug: fc.constantFrom('deal', 'Deals', 'a'),
        description: fc.constantFrom(null, 'a'),
        changedAt: fc.constantFrom({}, { a: '2027-03-01T00:00:00.000Z' }),
      }),
      { seed, numRuns: 150 },
    )
    .map(({ some, odd, ...rest }, id) => entity(id, { ...some, ...odd } as JsonObject, rest));

  const field = fc.oneof(
    fc.constantFrom('a', 'b'),
    fc.constantFrom('a', 'a.k', 'a[0]', 'a.length', 'a[*].k', 'b[*][*]', 'b[*].length', 'a[1].0'),
    fc.constantFrom(
      ...['id', 'title', 'type', 'profileSlug', 'createdAt', 'updated_at', 'description'],
      ...['__proto__', 'constructor', 'properties.title', 'age_days', 'age_hours', 'a_changed_at'],
      ...['days_since_a', 'hours_since_b', 'days_since_a_changed_at', 'title.length'],
    ),
  );
  const constant = fc.constantFrom(
    '{{ x }}',
    '{{ x }}',
    '5',
    "'a'",
    'null',
    'today',
    'now - 1_day',
  );
  const { test } = fc.letrec<{ test: string; term: string }>((tie) => {
    const spaced = (...parts: fc.Arbitrary<string>[]) =>
      fc.tuple(...parts).map((words) => `(${words.join(' ')})`);
    const sign = fc.constantFrom(...'+-*/%');
    const operator = fc.constantFrom('=', '!=', '<', '<=', '>', '>=', 'IN', 'NOT IN');
    const other = fc.oneof(field, fc.constantFrom('2', '0.1', '0', "'2027-03-09'"));
    const term = tie('term');
    const side = fc.oneof(term, constant, constant, fc.constantFrom("[b, 1, 'a']", '(b > 0)'));
    const pattern = fc.constantFrom("'_'", "'%a%'", "'2%-_9'", "'a\\%'", "'a\\\\'", '{{ x }}');
    return {
      term: fc.oneof(
        { maxDepth: 2 },
        field,
        field,
        spaced(term, sign, other),
        spaced(other, sign, term),
      ),
      test: fc.oneof(
        { maxDepth: 2 },
        spaced(term, operator, side),
        spaced(term, operator, side),
        spaced(constant, operator, term),
        spaced(term, fc.constantFrom('LIKE', 'NOT LIKE'), pattern),
        spaced(term, fc.constantFrom('IS NULL', 'IS NOT NULL', '')),
        spaced(fc.constant('NOT'), tie('test')),
        spaced(tie('test'), fc.constantFrom('AND', 'OR'), tie('test')),
      ),
    };
  });

  it('holds in memory and in SQL, for random filters on random data', async () => {
    await store(entities);
    let selective = 0;
    const agree = fc.asyncProperty(test, value, async (filter, x) => {
      const closed = close(filter, x);
      const expected = inMemory(closed, entities);
      if (expected.length % entities.length !== 0) selective += 1;
      expect(await inSql(closed)).toEqual(expected);
    });
    await fc.assert(agree, { seed, numRuns: 2000 });
    expect(selective).toBeGreaterThan(500);
  }, 120_000);

  it('gives the same result for each sum, digit for digit', async () => {
    const pairs = fc.sample(fc.tuple(scalar, scalar), { seed, numRuns: 2000 });
    for (const sign of '+-*/%') {
      const { tree } = parseFilter(`a ${sign} b`);
      const all = pairs.map(([a, b], id) => {
        const result = compileValue(tree)({ lookup: () => undefined, now, record: { a, b } });
        return entity(id, { a, b, c: result instanceof EvaluationFailure ? null : result });
      });
      await store(all);
      expect(await inSql(close(`a ${sign} b != c`))).toEqual([]);
    }
  }, 60_000);
});

describe('filters', () => {
  const entities = [
    entity(0, { score: 0, name: "x' OR '1'='1", number: 9007199254740993n }),
    entity(1, { score: null, name: '100%', number: 9007199254740992n }),
    entity(2, { score: '', name: '1000', type: 'renewal' }),
    entity(3, { score: [], tags: ['red', 'big'] }),
    entity(4, { due: '2027-13-45' }),
  ];
  const many = Array.from({ length: 100_000 }, (_, index) => `n${index}`);
  beforeAll(() => store(entities));

  it.each<[string | JsonObject, Json, number[]]>([
    ['score >= 0', null, [0]],
    [{ score: { $ne: 0 } }, null, [1, 2, 3, 4]],
    ['score = {{ x }}', null, []],
    ['score != {{ x }}', null, []],
    ['NOT (score > {{ x }} OR id = 1)', null, []],
    ['{{ x }} IS NULL OR score = {{ x }}', null, [0, 1, 2, 3, 4]],
    ['id IN {{ x }}', [], []],
    ['score IN {{ x }}', [null], []],
    ['name = {{ x }}', "x' OR '1'='1", [0]],
    ["name = '{{ x }}'", "x' OR '1'='1", [0]],
    ["name LIKE '{{ x }}%'", '100%', [1]],
    ['number = 9007199254740993', null, [0]],
    [{ number: { $gt: '{{ x }}' } }, 9007199254740992n, [0]],
    ['due < now', null, []],
    ["tags contains 'red'", null, [3]],
    ["type = 'renewal'", null, [2]],
    ["type = 'deal'", null, [0, 1, 3, 4]],
    ['age_hours >= 33', null, [3, 4]],
  ])('%j finds the right records', async (filter, x, expected) => {
    const ids = expected.map((id) => `e${id}`);
    expect(await inSql(close(filter, x))).toEqual(ids);
    expect(inMemory(close(filter, x), entities)).toEqual(ids);
  });

  it('take 100,000 values in a list', async () => {
    expect(await inSql(close('id IN {{ x }}', [...many, 'e1']))).toEqual(['e1']);
    expect(await inSql(close('tags IN {{ x }}', [...many, 'big']))).toEqual(['e3']);
  });

  it.each<[string, Json, string]>([
    ["stage = 'won' AND amount > 5", null, 'by_property'],
    ["address.city IN ('Oslo', 'Turku')", null, 'by_property'],
    ["type = 'renewal'", null, 'by_property'],
    ["id = 'e1'", null, 'records_pkey'],
    ['id IN {{ x }}', many, 'records_pkey'],
  ])('%s can use an index', async (filter, x, index) => {
    await database.query('SET enable_seqscan = off');
    const plan = await run(
      (target) =>
        `EXPLAIN SELECT * FROM records record WHERE ${filterSql(close(filter, x), target)}`,
    );
    await database.query('RESET enable_seqscan');
    expect(plan.some((line) => line.includes(index))).toBe(true);
  });
});

it('sorts numbers, dates and text by value, and what is missing last', async () => {
  const ascending = [9, '10', '2027-03-10T14:00+05', '2027-03-10T10:00Z', 'Z', 'a', true, null];
  await store(ascending.map((a, id) => entity(id, { a }, { title: String(a) })).reverse());
  const sorted = async (field: string, direction: 'asc' | 'desc') => {
    const keys = (target) => orderSql(field, direction, now, target).join();
    const ids = await run((target) => `SELECT id FROM records record ORDER BY ${keys(target)}`);
    return ids.join('').replaceAll('e', '');
  };
  expect(await sorted('a', 'asc')).toBe('01234567');
  expect(await sorted('a', 'desc')).toBe('10325467');
  expect(await sorted('title', 'asc')).toBe('01234576');
  expect(await sorted('createdAt', 'asc')).toBe('76543210');
});

it('reads an event pattern in PostgreSQL as it does in memory', async () => {
  const types = ['entity.create.completed', 'entity.create.denied', 'a+b.denied', 'aab.denied'];
  const matching = async (pattern: string) => {
    const text = 'SELECT type FROM unnest($1::text[]) AS type WHERE type ~ $2';
    const { rows } = await database.query(text, [types, patternRegex(pattern)]);
    return rows.map(({ type }) => types.indexOf(type));
  };
  expect(await matching('*')).toEqual([0, 2, 3]);
  expect(await matching('entity.*.denied')).toEqual([1]);
  expect(await matching('a+b.*')).toEqual([2]);
});
