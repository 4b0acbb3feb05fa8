import { startMockServer, startPlaybus } from './harness';
import { automate, endedRuns, graph, inNewWorkspace, ok, output, stepOf } from './harness/flows';

let playbus, api, mock;

beforeAll(async () => {
  [playbus, mock] = await Promise.all([
    startPlaybus({ env: { PLAYBUS_MAX_CHAIN_RUNS: '20' } }),
    startMockServer(),
  ]);
});
beforeEach(async () => {
  api = await inNewWorkspace(playbus.api);
  mock.requests.length = 0;
  mock.answer(() => ({ body: {} }));
});
afterAll(() => Promise.all([playbus?.stop(), mock?.stop()]));

const IDLE = graph([['now', 'compute', { operation: 'now' }]]);
const forward = () =>
  graph([['send', 'fetch', { method: 'POST', url: mock.url, body: '{{trigger.payload.data}}' }]]);
const outcomes = async (eventId) =>
  (await ok(api.get(`/events/${eventId}/decisions`))).decisions.map(({ outcome }) => outcome);

describe('publishing', () => {
  it('starts one run for one id sent 20 times at once, and two for two ids with one body', async () => {
    const { id } = await automate(api, IDLE, { eventPattern: 'ping' });
    const answers = await Promise.all(
      Array.from({ length: 20 }, () => ok(api.post('/events', { id: 'same', type: 'ping' }))),
    );
    expect(answers.filter(({ events }) => !events[0].duplicate)).toHaveLength(1);
    const batch = await ok(
      api.post(
        '/events',
        ['same', 'other', 'other'].map((eventId) => ({ id: eventId, type: 'ping' })),
      ),
    );
    expect(batch.events.map(({ duplicate }) => duplicate)).toEqual([true, false, true]);
    expect((await endedRuns(api, id, 2)).map(({ eventId }) => eventId).toSorted()).toEqual([
      'other',
      'same',
    ]);
  });

  it('keeps ids apart by workspace, and derives them from an Idempotency-Key', async () => {
    const other = await inNewWorkspace(playbus.api);
    for (const each of [api, other]) {
      expect((await ok(each.post('/events', { id: 'x', type: 'ping' }))).events[0].duplicate).toBe(
        false,
      );
    }
    const keyed = api.withHeaders({ 'idempotency-key': 'k' });
    const first = await ok(keyed.post('/events', { type: 'ping' }));
    expect((await ok(keyed.post('/events', { type: 'ping' }))).events).toEqual([
      { id: first.events[0].id, duplicate: true },
    ]);
  });

  it('lists events by pattern, subject and time, a page at a time', async () => {
    await ok(
      api.post(
        '/events',
        ['a.x', 'a.y.z', 'b.x'].map((type, index) => ({ type, subjectId: `s${index}` })),
      ),
    );
    const types = async (query) =>
      (await ok(api.get(`/events?${query}`))).events.map(({ type }) => type);
    expect(await types('type=a.*')).toEqual(['a.y.z', 'a.x']);
    expect(await types('type=*.x')).toEqual(['b.x', 'a.x']);
    expect(await types('subjectId=s1')).toEqual(['a.y.z']);
    expect(await types('until=2001-01-01')).toEqual([]);
    const page = await ok(api.get('/events?limit=2&since=2001-01-01T00:00:00Z'));
    expect(page.total).toBe(3);
    expect(await types(`cursor=${page.nextCursor}`)).toEqual(['a.x']);
  });

  it("takes Synap's subjectType and fromDate, alone or with our own filters", async () => {
    for (const type of ['kiln.lit', 'kiln.door.opened', 'kilns.counted', 'glaze.kiln'])
      await ok(api.post('/events', { type }));
    const types = async (query: string) =>
      (await ok(api.get(`/events?${query}`))).events.map(({ type }) => type);
    expect(await types('subjectType=kiln&fromDate=2001-01-01')).toEqual([
      'kiln.door.opened',
      'kiln.lit',
    ]);
    expect(await types('subjectType=kiln&type=*.door.*')).toEqual(['kiln.door.opened']);
    expect(await types('subjectType=kiln&type=glaze.*')).toEqual([]);
    expect(await types('fromDate=2999-01-01T00:00:00Z&since=2001-01-01T00:00:00Z')).toEqual([]);
    for (const query of ['subjectType=kiln.*', 'fromDate=soon'])
      expect((await api.get(`/events?${query}`)).status).toBe(400);
  });

  const nested = (levels) => `{"type":"a","data":${'{"a":'.repeat(levels)}1${'}'.repeat(levels)}}`;
  it.each([
    ['no type', '{"data":{}}', 400, 'type is required'],
    ['a misspelt field', '{"type":"a","dta":{}}', 400, 'Did you mean \\"data\\"'],
    ['data that is no object', '{"type":"a","data":[1]}', 400, 'data must be an object'],
    ['a type of our own', '{"type":"entity.create.completed"}', 400, '"path":"type"'],
    ['one bad event in a batch', '[{"type":"a"},{"type":"a b"}]', 400, '"path":"[1].type"'],
    ['broken JSON', '{"type":', 400, 'invalid_json'],
    ['bytes that are not UTF-8', Buffer.from('{"type":"\xe9"}', 'latin1'), 400, 'invalid_json'],
    ['data 65 levels deep', nested(65), 400, 'PLAYBUS_MAX_NESTING'],
    ['data 100,000 levels deep', nested(100_000), 400, 'PLAYBUS_MAX_NESTING'],
    [
      'a large event',
      JSON.stringify({ type: 'a', data: { text: 'x'.repeat(1_100_000) } }),
      413,
      'PLAYBUS_MAX_EVENT_BYTES',
    ],
    [
      'a long batch',
      JSON.stringify(Array(1001).fill({ type: 'a' })),
      413,
      'PLAYBUS_MAX_BATCH_EVENTS',
    ],
  ])('refuses %s, and logs nothing', async (_, body, status, text) => {
    expect(await api.raw('POST', '/events', body)).toMatchObject({
      status,
      text: expect.stringContaining(text),
    });
    expect((await ok(api.get('/events'))).total).toBe(0);
  });

  it.each(['limit=0', 'limit=501', 'cursor=x', 'since=yesterday', 'type=a..b', 'typo=a'])(
    'refuses the query %s',
    async (query) => {
      const { status, body } = await api.get(`/events?${query}`);
      expect([status, body.problems[0].path]).toEqual([400, query.split('=')[0]]);
    },
  );

  it('gets its refusal through to a client that is still sending too large a body', async () => {
    const body = Buffer.alloc(11 * 1024 * 1024, ' ');
    for (let round = 0; round < 20; round++) {
      const { status, text, headers } = await api.raw('POST', '/events', body);
      expect([status, headers.get('connection')]).toEqual([413, 'keep-alive']);
      expect(text).toContain('PLAYBUS_MAX_UPLOAD_BYTES');
    }
  });

  it('takes a byte order mark, and an event of nearly the largest size', async () => {
    const { id } = await automate(api, forward(), { eventPattern: 'a' });
    const data = { text: 'x'.repeat(1_048_000) };
    await ok(api.raw('POST', '/events', `\uFEFF${JSON.stringify({ type: 'a', data })}`));
    expect((await endedRuns(api, id, 1))[0].status).toBe('completed');
    expect(mock.requests[0].body).toEqual(data);
  });
});

describe('data', () => {
  it('keeps the digits of a big integer everywhere', async () => {
    const { id } = await automate(api, forward(), {
      eventPattern: 'paid',
      filters: { id: 9007199254740993n },
    });
    await ok(
      api.raw('POST', '/events', '{"id":"near","type":"paid","data":{"id":9007199254740992}}'),
    );
    await ok(api.raw('POST', '/events', '{"type":"paid","data":{"id":9007199254740993}}'));
    const [run] = await endedRuns(api, id, 1);
    expect(mock.requests.map(({ text }) => text)).toEqual(['{"id":9007199254740993}']);
    expect(run.trigger.payload.data).toEqual({ id: 9007199254740993n });
    expect((await ok(api.get('/events?type=paid'))).events[0].data).toEqual({
      id: 9007199254740993n,
    });
    expect(await outcomes('near')).toEqual(['no_match']);
  });

  it("replaces what cannot be stored, also in a server's error, and keeps __proto__ as data", async () => {
    const { id } = await automate(api, forward(), { eventPattern: 'odd' });
    mock.answer(() => ({ status: 400, body: 'bad\0news' }));
    const data = String.raw`{"k\u0000":"\ud800","plain":"\\u0000","__proto__":{"admin":true}}`;
    await ok(
      api.raw(
        'POST',
        '/events',
        `[{"type":"even"},{"type":"odd","subjectId":"\\u0000","data":${data}}]`,
      ),
    );
    const [run] = await endedRuns(api, id, 1);
    expect(mock.requests[0].text).toBe(
      '{"k\uFFFD":"\uFFFD","plain":"\\\\u0000","__proto__":{"admin":true}}',
    );
    expect(run).toMatchObject({
      status: 'failed',
      error: expect.stringContaining('bad\uFFFDnews'),
    });
  });

  it('finds nothing at trigger.constructor, and refuses an expression nested 10,000 deep', async () => {
    const flow = graph([
      output('tell', 'notification', { body: '{{trigger.payload.data.constructor}}' }),
    ]);
    const { id } = await automate(api, flow, { eventPattern: 'a' });
    await ok(api.post('/events', { type: 'a' }));
    expect(stepOf((await endedRuns(api, id, 1))[0], 'tell').error).toContain(
      'trigger.payload.data.constructor',
    );
    const deep = graph([
      ['deep', 'condition', { expression: `${'('.repeat(10_000)}1${')'.repeat(10_000)}` }],
    ]);
    await expect(automate(api, deep)).rejects.toThrow(/^400/);
  });
});

describe('triggers', () => {
  it('fire for an event sent just after activation, and not just after pausing', async () => {
    const { id } = await automate(api, IDLE, { eventPattern: 'tick' });
    for (let round = 0; round < 10; round++) {
      await ok(api.post(`/automations/${id}/pause`));
      await ok(api.post('/events', { id: `off-${round}`, type: 'tick' }));
      await ok(api.post(`/automations/${id}/activate`));
      await ok(api.post('/events', { id: `on-${round}`, type: 'tick' }));
    }
    expect((await endedRuns(api, id, 10)).every(({ eventId }) => eventId.startsWith('on-'))).toBe(
      true,
    );
    expect([await outcomes('off-3'), await outcomes('on-3')]).toEqual([['inactive'], ['fired']]);
  });

  it.each([
    [{ $eq: 5 }, [5]],
    [{ $ne: 5 }, [4, 6]],
    [{ $in: [4, 6] }, [4, 6]],
    [{ $gt: 5 }, [6]],
    [{ $gte: 5 }, [5, 6]],
    [{ $lt: 5 }, [4]],
    [{ $lte: 5 }, [4, 5]],
  ])('filter with %j', async (test, matching) => {
    const { id } = await automate(api, IDLE, { eventPattern: 'n', filters: { 'a.n': test } });
    await ok(
      api.post(
        '/events',
        [4, 5, 6].map((n) => ({ type: 'n', data: { a: { n } } })),
      ),
    );
    const runs = await endedRuns(api, id, matching.length);
    expect(runs.map(({ trigger }) => trigger.payload.data.a.n).toSorted()).toEqual(matching);
  });
});

describe('chains of runs', () => {
  const create = (id, profileSlug) => output(id, 'entity_create', { profileSlug, title: id });
  const on = (profileSlug) => ({
    eventPattern: 'entity.create.completed',
    filters: { profileSlug },
  });
  const statuses = (runs) => runs.map(({ status }) => status);

  it('stop an automation that updates the record which triggers it', async () => {
    const properties = { n: '{{trigger.record.n + 1}}' };
    const flow = graph([
      output('bump', 'entity_update', { entityId: '{{trigger.record.id}}', properties }),
    ]);
    const { id } = await automate(api, flow, { eventPattern: 'entity.update.completed' });
    const counter = await ok(api.post('/entities', { profileSlug: 'counter', title: 'c' }));
    await ok(api.patch(`/entities/${counter.id}`, { properties: { n: 0 } }));
    const runs = await endedRuns(api, id, 4);
    expect(statuses(runs)).toEqual(['completed', 'completed', 'completed', 'skipped']);
    expect(runs[3].message).toContain('max_recursion is 3');
    expect(await outcomes(runs[3].eventId)).toEqual(['limited']);
  });

  it('let an honest chain of three complete', async () => {
    await automate(api, graph([create('a', 'second')]), on('first'));
    await automate(api, graph([create('b', 'third')]), on('second'));
    const last = await automate(api, graph([create('c', 'fourth')]), on('third'));
    await ok(api.post('/entities', { profileSlug: 'first', title: 'go' }));
    expect(statuses(await endedRuns(api, last.id, 1))).toEqual(['completed']);
  });

  it('stop a trigger on every event', async () => {
    const { id } = await automate(api, IDLE, { eventPattern: '*' });
    await ok(api.post('/events', { type: 'spark' }));
    // Each run's start and end trigger it again: 1 + 2 + 4 runs, and then 8 that are stopped.
    expect(
      statuses(await endedRuns(api, id, 15)).filter((status) => status === 'completed'),
    ).toHaveLength(7);
  });

  it('stop at the cap on runs per root event', async () => {
    const { id } = await automate(
      api,
      graph(['a', 'b', 'c', 'd', 'e'].map((name) => create(name, 'cell'))),
      on('cell'),
    );
    await ok(api.post('/entities', { profileSlug: 'cell', title: 'first' }));
    const runs = await endedRuns(api, id, 1 + 21 * 5);
    expect(statuses(runs).filter((status) => status === 'completed')).toHaveLength(21);
    expect(runs.some(({ message }) => message?.includes('PLAYBUS_MAX_CHAIN_RUNS'))).toBe(true);
  });
});
