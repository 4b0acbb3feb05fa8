import { randomUUID } from 'node:crypto';
import { type Api, eventually, type MockServer, startMockServer } from './harness';
import { type Cluster, startWithReplicas } from './harness/cluster';
import { automate, ended, endedRuns, graph, inNewWorkspace, ok, runIn } from './harness/flows';

let cluster: Cluster;
let mock: MockServer;
let api: Api;

beforeAll(async () => {
  [cluster, mock] = await Promise.all([startWithReplicas(), startMockServer()]);
  await cluster.addReplica('triggering');
});
beforeEach(async () => {
  api = await inNewWorkspace(cluster.playbus.api);
  mock.requests.length = 0;
  mock.answer(() => ({ body: {} }));
});
afterAll(() => Promise.all([cluster.stop(), mock.stop()]));

const BY_DOCK = 'trigger.payload.data.dock';
const range = (count: number) => Array.from({ length: count }, (_, index) => index);

/** Its runs call the mock at /<dock>/<crate>. */
async function limited(control: object): Promise<string> {
  const url = `${mock.url}/{{trigger.payload.data.dock}}/{{trigger.payload.data.crate}}`;
  const flow = graph([['call', 'fetch', { method: 'POST', url }]]);
  return (await automate(api, flow, { eventPattern: 'crate.landed', ...control })).id;
}

/** Publishes a batch, and gives the events' ids. */
async function land(crates: number[], dock: unknown = 'east', more = {}): Promise<string[]> {
  const events = crates.map((crate) => ({
    id: randomUUID(),
    type: 'crate.landed',
    data: { dock, crate, ...more },
  }));
  await ok(api.post('/events', events));
  return events.map(({ id }) => id);
}

function decided(eventId: string | undefined, outcome: string) {
  return eventually(async () => {
    const [decision] = (await ok(api.get(`/events/${eventId}/decisions`))).decisions;
    expect(decision.outcome).toBe(outcome);
    return decision;
  });
}

const called = () => mock.requests.map(({ path }) => path);

/** Holds every call until the returned function is called. */
function holdCalls(): () => void {
  let open = () => {};
  const opened = new Promise<void>((resolve) => (open = resolve));
  mock.answer(() => opened.then(() => ({ body: {} })));
  return open;
}

describe('concurrency', () => {
  it('keeps the order of events within each key, across batches and replicas', async () => {
    const id = await limited({ concurrency: { limit: 1, key: BY_DOCK } });
    await Promise.all(
      ['east', 'west'].map(async (dock) => {
        for (const pair of range(10)) await land([2 * pair, 2 * pair + 1], dock);
      }),
    );
    await endedRuns(api, id, 40);
    for (const dock of ['east', 'west']) {
      const paths = called().filter((path) => path.includes(dock));
      expect(paths).toEqual(range(20).map((crate) => `/${dock}/${crate}`));
    }
  });

  it('lets nothing overtake an event whose delivery is late', async () => {
    const id = await limited({ concurrency: 1 });
    const [first] = await land([0]);
    await endedRuns(api, id, 1);
    // An event that is logged, and whose message is lost until the outbox sends it again.
    await cluster.sql(
      `WITH copy AS (
         INSERT INTO log.events (position, time, workspace_id, version, trigger_set, schema_version,
           stream, type, actor, data)
         SELECT nextval('log.positions'), now(), workspace_id, 1, trigger_set, schema_version,
           'event:late', type, actor, '{"dock":"east","crate":1}'
         FROM log.events WHERE stream = $1 RETURNING position
       )
       INSERT INTO log.outbox (id, consumer, positions, due_at)
       SELECT gen_random_uuid(), 'triggering', ARRAY[position], 'infinity' FROM copy`,
      `event:${first}`,
    );
    const [next] = await land([2]);
    await runIn(api, (await decided(next, 'deferred')).runId, 'waiting');
    await cluster.sql("UPDATE log.outbox SET due_at = now() WHERE due_at = 'infinity'");
    await endedRuns(api, id, 3);
    expect(called()).toEqual(['/east/0', '/east/1', '/east/2']);
  });

  it.each([
    [{ concurrency: { limit: 1, key: 'trigger.payload.data.berth' } }, 'berth'],
    [{ debounce: { period: '1s', key: 'trigger.payload.subjectId' } }, 'subjectId'],
  ])('fails a run whose key has no value, and names the path', async (control, path) => {
    await limited(control);
    const { runId, reason } = await decided((await land([0]))[0], 'failed');
    expect(reason).toContain(path);
    expect(await ended(api, runId)).toMatchObject({ status: 'failed', error: reason });
  });

  it('makes a retry wait its turn, and lets it be withdrawn', async () => {
    const id = await limited({ concurrency: 1 });
    mock.answer(() => ({ status: 400 }));
    await land([0]);
    const [failed] = await endedRuns(api, id, 1);
    const release = holdCalls();
    await land([1]);
    await eventually(() => called().length === 2);
    const steer = (action: string) => api.post(`/runs/${failed.id}/${action}`);
    expect((await ok(steer('retry'))).status).toBe('waiting');
    expect((await steer('retry')).status).toBe(409);
    expect(await ok(steer('cancel'))).toMatchObject({ status: 'failed', error: failed.error });
    await ok(steer('retry'));
    await land([2]);
    expect(called()).toHaveLength(2);
    release();
    expect((await endedRuns(api, id, 3)).map(({ status }) => status)).toEqual(
      Array(3).fill('completed'),
    );
    expect(called()).toEqual(['/east/0', '/east/1', '/east/0', '/east/2']);
  });

  it('never runs more than 2 of 50, through two cancellations and a killed worker', async () => {
    const id = await limited({ concurrency: 2 });
    const release = holdCalls();
    const events = await land(range(50));
    await eventually(() => called().length === 2);

    const queued = await decided(events[7], 'deferred');
    expect(queued.reason).toBe('The concurrency limit is 2 runs at a time.');
    expect((await runIn(api, queued.runId, 'waiting')).message).toContain(queued.reason);
    expect((await ok(api.post(`/runs/${queued.runId}/cancel`))).status).toBe('cancelled');
    expect((await decided(events[7], 'limited')).reason).toContain('cancelled');
    await ok(api.post(`/runs/${(await decided(events[0], 'fired')).runId}/cancel`));
    await eventually(() => called().length === 3);
    expect(called()[2]).toBe('/east/2');

    await cluster.kill(cluster.playbus.processes.get('up')!);
    release();
    await cluster.sql(
      'UPDATE execution.runs SET lease_until = now() WHERE lease_until IS NOT NULL',
    );
    await cluster.sql('UPDATE triggering.lane_checks SET due_at = now()');
    await cluster.playbus.restart();
    const runs = await endedRuns(api, id, 50);
    expect(runs.filter(({ status }) => status === 'completed')).toHaveLength(48);
    expect(called()).not.toContain('/east/7');
    const [{ most }] = await cluster.sql(
      `SELECT max(under_way)::integer AS most FROM (
         SELECT sum(CASE type WHEN 'run.start.completed' THEN 1 ELSE -1 END) OVER (ORDER BY position)
           AS under_way
         FROM log.events WHERE data->>'automationId' = $1 AND type LIKE 'run.%'
       ) AS moments`,
      id,
    );
    expect(most).toBe(2);
  });
});

describe('debounce', () => {
  it('gives each key one run, which reads every event', async () => {
    const body = { crates: '{{ trigger.events[*].data.crate }}' };
    const flow = graph([['call', 'fetch', { method: 'POST', url: mock.url, body }]]);
    const debounce = { period: '300ms', key: BY_DOCK };
    const { id } = await automate(api, flow, { eventPattern: 'crate.landed', debounce });
    const [[first, , last]] = await Promise.all([land([0, 1, 2]), land([3], 'west')]);
    await endedRuns(api, id, 2);
    expect(mock.requests.map(({ text }) => text).sort()).toEqual([
      '{"crates":[0,1,2]}',
      '{"crates":[3]}',
    ]);
    const joined = await decided(first, 'fired');
    expect(joined.reason).toContain('debounce');
    expect(joined.runId).toBe((await decided(last, 'fired')).runId);
  });

  it('weighs a burst by all its events, and lets large ones out a few at a time', async () => {
    const debounce = { period: '300ms', key: BY_DOCK };
    const id = await limited({ debounce, concurrency: 10 });
    const open = holdCalls();
    const docks = ['east', 'west', 'north'];
    const manifest = 'x'.repeat(1_000_000);
    await Promise.all(docks.map((dock) => land(range(4), dock, { manifest })));
    await eventually(() => expect(called()).toHaveLength(3));
    const bursts = 'SELECT 1 FROM triggering.held_fires WHERE bytes > 4000000';
    expect(await cluster.sql(bursts)).toHaveLength(3);
    const turns = `SELECT count(*)::int AS fires FROM log.events
      WHERE version = 3 AND stream IN (SELECT 'fire:' || run_id FROM triggering.held_fires WHERE bytes > 4000000)
      GROUP BY xmin::text`;
    for (const { fires } of await cluster.sql(turns)) expect(fires).toBeLessThan(3);
    open();
    await endedRuns(api, id, 3);
  });

  it('says that it is gathering, and starts a run once a burst is full', async () => {
    const id = await limited({ debounce: '1h', concurrency: 1 });
    const [first] = await land(range(600));
    expect((await decided(first, 'deferred')).reason).toContain('none has come for 1 h');
    await land(range(401), 'west');
    const [run] = await endedRuns(api, id, 1);
    expect(run.trigger.events).toHaveLength(1000);
    expect(called()).toEqual(['/west/399']);
  });
});

describe('throttle', () => {
  it('records the excess as skipped', async () => {
    const id = await limited({
      throttle: { limit: 2, period: '1h', key: BY_DOCK, excess: 'skip' },
    });
    const events = await land([0, 1, 2]);
    await land([3], 'west');
    await endedRuns(api, id, 4);
    expect(called().sort()).toEqual(['/east/0', '/east/1', '/west/3']);
    const { runId, reason } = await decided(events[2], 'limited');
    expect(reason).toBe('The throttle allows 2 starts in 1 h for the key "east".');
    expect(await ended(api, runId)).toMatchObject({ status: 'skipped', message: reason });
  });

  it('defers the excess until the period has moved on', async () => {
    const id = await limited({ throttle: '2/hour', concurrency: 1 });
    const events = await land([0, 1, 2]);
    await eventually(async () =>
      expect((await decided(events[2], 'deferred')).reason).toContain('throttle'),
    );
    await eventually(() => expect(called()).toEqual(['/east/0', '/east/1']));
    await eventually(async () => {
      await cluster.sql(
        `WITH aged AS (UPDATE log.events SET time = time - interval '1 hour' WHERE stream LIKE 'lane:%')
         UPDATE triggering.lane_checks SET due_at = now()`,
      );
      return called().length === 3;
    });
    await endedRuns(api, id, 3);
  });
});
