import { rmSync } from 'node:fs';
import { eventually as within, scratchFolder, startMockServer } from '../../e2e/harness';
import { builtBin } from '../../e2e/harness/command';
import { applySteps, launch, ok, stepOf } from '../../e2e/harness/flows';
import { check } from './checker';
import { type Evidence, readStored } from './evidence';
import { Experiment } from './experiment';
import type { Installation } from './installation';
import { makePlan } from './plan';
import { slowRecoveries } from './recovery';

jest.setTimeout(600_000);

/** Some of these waits hold the start of a process, perhaps on a busy machine. */
const eventually = (condition) => within(condition, 180_000);

const folder = scratchFolder();
const plan = makePlan(1, 600, 5);
let experiment: Experiment;
let installation: Installation;
let evidence: Evidence;

beforeAll(async () => {
  experiment = await Experiment.prepare(await builtBin(), folder);
  ({ installation } = experiment);
  evidence = await experiment.run(plan);
});

afterAll(async () => {
  await experiment?.stop();
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
});

const broken = (given: Evidence) =>
  Object.fromEntries(Object.entries(check(given)).filter(([, found]) => found.length > 0));

it('keeps every guarantee through a fault of each kind, and ends on two NATS nodes', () => {
  expect(evidence.struck.map(({ name }) => name).sort()).toEqual([
    'crash PostgreSQL',
    'kill nats-2',
    'kill triggering-1',
    'pause triggering-1',
    'wipe NATS',
  ]);
  expect(installation.process('nats-2').ready).toBe(false);
  expect(broken(evidence)).toEqual({});
  expect(evidence.runs.length).toBeGreaterThan(600);
});

describe('the checker finds', () => {
  const ofKind = (kind) => (one) => one.id.startsWith(`${kind}-`);
  const runOf = ({ runs }, kind) => runs.find(ofKind(kind));
  const callOf = ({ calls }, kind) => calls.find(ofKind(kind));
  const letThrough = (status) => (copy) => {
    const { id } = copy.runs.find((run) => run.status === status);
    copy.calls.push({ id, step: 'last', key: id, body: id, at: 0 });
  };
  const crowd = ({ sent, calls }) => {
    for (const item of sent) if (item.kind === 'concurrency') item.lane = 1;
    calls.sort((left, right) => left.step.localeCompare(right.step));
  };
  const again = (copy, change) => copy.calls.push({ ...callOf(copy, 'plain'), ...change });
  const many = (value) => Array(20).fill(value);

  it.each<[string, string, (copy: Evidence) => unknown]>([
    ['a second run', 'second run', (copy) => copy.runs.push(runOf(copy, 'plain'))],
    [
      'an attempt after the step had completed',
      'step is repeated',
      (copy) => runOf(copy, 'write').steps.push({ type: 'attempted', node: 'write' }),
    ],
    [
      'calls that no attempt accounts for',
      'step is repeated',
      (copy) => copy.calls.push(...many(callOf(copy, 'plain'))),
    ],
    ['repeated model turns', 'step is repeated', ({ turns }) => turns.push(...many(turns[0]))],
    ['a write made twice', 'step is repeated', ({ writes }) => writes.push(writes[0])],
    ['a repeat under a new key', 'its key', (copy) => again(copy, { key: 'new' })],
    ['a repeat with a new body', 'its key', (copy) => again(copy, { body: '{}' })],
    ['one run over the rate limit', 'no limit', letThrough('blocked_by_policy')],
    ['one run over the throttle', 'no limit', letThrough('skipped')],
    ['a rejected run that went on', 'no limit', letThrough('rejected')],
    ['too many runs at once', 'no limit', crowd],
    ['a run that still waits', 'stuck', (copy) => (runOf(copy, 'timer').status = 'waiting')],
    ['a run that failed', 'completed', (copy) => (runOf(copy, 'agent').status = 'failed')],
    ['work that was never taken', 'completed', ({ sent }) => (sent[0].acknowledged = false)],
    ['runs that called nobody', 'completed', (copy) => (copy.calls = [])],
    ['writes that were lost', 'completed', (copy) => (copy.writes = [])],
    ['a 500', 'answers', ({ badAnswers }) => badAnswers.push('500')],
    ['a crash', 'by itself', ({ crashed }) => crashed.push('gateway-1')],
  ])('%s', (_what, guarantee, tamper) => {
    const copy = structuredClone(evidence);
    tamper(copy);
    expect(Object.keys(broken(copy))).toContainEqual(expect.stringContaining(guarantee));
  });

  it('work that flows again only after 30 seconds', () => {
    const slowBy = (ms) => {
      const sent = evidence.sent.map((item) => ({ ...item, at: 1 }));
      const calls = evidence.calls.map((call) => ({ ...call, at: ms }));
      return slowRecoveries({ sent, calls, struck: [{ name: 'wipe NATS', at: 0 }] });
    };
    expect(slowBy(30_000)).toEqual([]);
    expect(slowBy(30_100)).toEqual(['fault 1, wipe NATS: 30.1 s']);
  });

  it('a lost run, a dead letter and a changed row in the database', async () => {
    const { id } = runOf(evidence, 'plain');
    await installation.sql(
      `WITH lost AS (DELETE FROM execution.runs WHERE subject_id = $1 RETURNING id)
       DELETE FROM log.events WHERE stream IN (SELECT 'run:' || id FROM lost)`,
      id,
    );
    await installation.sql(
      `INSERT INTO log.dead_letters (workspace_id, consumer, position, error)
       SELECT workspace_id, 'execution', position, 'planted' FROM log.events LIMIT 1`,
    );
    const crate = runOf(evidence, 'entity').id;
    await installation.sql("UPDATE entities.entities SET title = 'bent' WHERE id = $1", crate);
    expect(broken({ ...evidence, ...(await readStored(installation)) })).toMatchObject({
      'every acknowledged event has its run': [id],
      'no run is stuck': ['a dead letter of execution: planted'],
      'projections equal the log': expect.arrayContaining([
        'entities.entities: 0 missing, 1 different, 0 extra',
      ]),
    });
  });
});

// These share the installation, which takes longer to start than they do to run.
describe('a worker', () => {
  let mock, api;
  /** The calls that wait for their answer. */
  const held = [];
  const worker = () => installation.process('execution-1');
  const standIn = () => installation.process('execution-2');
  const signal = (service, name) =>
    [1, 2].forEach((replica) => installation.process(`${service}-${replica}`).signal(name));
  const call = (id, path = id) => ({
    id,
    tool: 'fetch',
    url: `${mock.url}/${path}`,
    timeout: '10m',
  });
  const callsTo = (path) => mock.requests.filter((request) => request.path === `/${path}`);
  const keysOf = (path) => new Set(callsTo(path).map(({ headers }) => headers['idempotency-key']));
  const read = (id) => eventually(() => ok(api.get(`/runs/${id}`)));
  const endOf = (id) =>
    eventually(async () => (await read(id)).completedAt !== null).then(() => read(id));
  const start = async (steps) => {
    const id = await eventually(() => applySteps(api, steps));
    return eventually(() => launch(api.withHeaders({ 'idempotency-key': id }), id));
  };
  const eventsOf = (id) =>
    installation.sql(
      'SELECT detail::text FROM log.events WHERE stream = $1 ORDER BY version',
      `run:${id}`,
    );
  const attempted = (id, step) =>
    eventually(async () => JSON.stringify(await eventsOf(id)).includes(step));

  beforeAll(async () => {
    ({ api } = installation);
    mock = await startMockServer(({ path }) =>
      path.startsWith('/held') ? new Promise((answer) => held.push(answer)) : { body: 'fresh' },
    );
    await standIn().end();
  });
  afterAll(() => mock?.stop());

  it('that wakes after its lease has its result refused, and makes no further call', async () => {
    const calling = await start([call('ask', 'held-ask')]);
    await eventually(() => held.length === 1);
    const asking = await start([call('before', 'held-before'), call('charge')]);
    await eventually(() => held.length === 2);
    // The second run is caught between the commit of an attempt and its verdict.
    signal('governance', 'SIGSTOP');
    held.pop()({ body: 'fresh' });
    await attempted(asking, 'charge');
    worker().signal('SIGSTOP');
    signal('governance', 'SIGCONT');
    held.pop()({ body: 'stale' });

    standIn().start();
    await eventually(() => held.length === 1);
    held.pop()({ body: 'fresh' });
    const logs = () => Promise.all([calling, asking].map(eventsOf));
    await Promise.all([calling, asking].map(endOf));
    const before = await logs();
    await standIn().end();
    worker().signal('SIGCONT');
    // Once it has finished a new run, and then its work in hand, it has had its chance.
    await endOf(await start([call('later')]));
    expect(stepOf(await read(calling), 'ask').output.body).toBe('fresh');
    await worker().end('SIGTERM');
    worker().start();

    expect(await logs()).toEqual(before);
    expect([callsTo('held-ask').length, keysOf('held-ask').size]).toEqual([2, 1]);
    expect(callsTo('charge')).toHaveLength(1);
  });

  it('whose request dies with a replica asks again, though its step has no retries', async () => {
    const write = { id: 'write', tool: 'entity_create', title: 'Once', retry: false };
    const id = await start([call('before', 'held-write'), write]);
    await eventually(() => held.length === 1);
    signal('entities', 'SIGSTOP');
    held.pop()({});
    await eventually(async () => (await ok(api.get(`/actions?runId=${id}`))).total === 2);
    const replicas = [1, 2].map((replica) => installation.process(`entities-${replica}`));
    await Promise.all(replicas.map((replica) => replica.end()));
    replicas[0].start();
    expect((await endOf(id)).status).toBe('completed');
  });

  it('that a step kills every time leaves a failed run after eleven attempts', async () => {
    const id = await start([call('fatal', 'held-fatal')]);
    for (let attempt = 1; attempt <= 11; attempt++) {
      await eventually(() => callsTo('held-fatal').length === attempt);
      await worker().end();
      await installation.sql('UPDATE execution.runs SET lease_until = now() WHERE id = $1', id);
      worker().start();
    }
    const run = await endOf(id);
    expect(run).toMatchObject({
      status: 'failed',
      error: expect.stringContaining('stopped 11 times'),
    });
    expect([callsTo('held-fatal').length, keysOf('held-fatal').size]).toEqual([11, 1]);
  });
});
