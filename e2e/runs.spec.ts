import { runningDatabase } from '@playbus/local-servers';
import { eventually, startMockServer, startPlaybus } from './harness';
import { atRest } from './harness/at-rest';
import { TestClock } from './harness/clock';
import {
  applySteps,
  ended,
  graph,
  inNewWorkspace,
  launch,
  ok,
  runIn,
  stepOf,
  trigger,
} from './harness/flows';

let playbus, api, mock;

beforeAll(async () => {
  [playbus, mock] = await Promise.all([startPlaybus(), startMockServer()]);
});
beforeEach(async () => {
  api = await inNewWorkspace(playbus.api);
  mock.requests.length = 0;
  mock.answer(({ path }) => ({ status: path.includes('broken') ? 400 : 200, body: {} }));
});
afterAll(() => Promise.all([playbus?.stop(), mock?.stop()]));

const call = (id, path = id, rest = {}) => ({
  id,
  tool: 'fetch',
  url: `${mock.url}/${path}`,
  ...rest,
});
const paths = () => mock.requests.map(({ path }) => path.slice(1));
const start = async (steps, rest) => launch(api, await applySteps(api, steps, rest));

it("makes the entityId of a start by hand the run's record, and its playbook's subject", async () => {
  const boat = await ok(api.post('/entities', { profileSlug: 'boat', title: 'Heron' }));
  await ok(api.post('/playbooks', { name: 'Survey', goalTemplate: 'Survey the hull' }));
  const flow = graph([
    ['name', 'transform', { expression: '{{trigger.record.title}}' }],
    ['survey', 'playbook_run', { playbookName: 'Survey' }],
  ]);
  const run = await ended(api, await trigger(api, flow, { entityId: boat.id }));
  expect(stepOf(run, 'name').output).toEqual({ result: 'Heron' });
  const session = await ok(api.get(`/focus-sessions/${stepOf(run, 'survey').output.sessionId}`));
  expect(session.subjectEntityId).toBe(boat.id);
});

describe('a failing call', () => {
  it('is made again under the same key while the failure may pass', async () => {
    mock.answer(() => ({ status: mock.requests.length < 3 ? 503 : 200 }));
    const run = await ended(api, await start([call('flaky')]));
    expect(stepOf(run, 'flaky')).toMatchObject({ status: 'completed', attempts: 3 });
    expect(new Set(mock.requests.map(({ headers }) => headers['idempotency-key'])).size).toBe(1);
  });

  it('waits durably when told to come back in 90 seconds', async () => {
    mock.answer(() => ({ status: 429, headers: { 'retry-after': '90' } }));
    const { id } = await runIn(api, await start([call('busy')]), 'waiting');
    expect(paths()).toEqual(['busy']);
    // Or its next call would fall into a later test.
    await ok(api.post(`/runs/${id}/cancel`));
  });

  it('fails at its timeout', async () => {
    mock.answer(() => undefined);
    const run = await ended(api, await start([call('slow', 'slow', { timeout: '1s', retry: 0 })]));
    expect(run).toMatchObject({ status: 'failed', error: expect.stringContaining('within 1 s') });
  });
});

describe('retry', () => {
  it('continues at the failed step on the current version, and a completed run is final', async () => {
    const id = await start([call('first'), call('second', 'broken')], { name: 'Mend' });
    expect((await ended(api, id)).status).toBe('failed');
    await applySteps(api, [call('first'), call('second', 'mended/{{ steps.first.status }}')], {
      name: 'Mend',
    });
    await ok(api.post(`/runs/${id}/retry`));
    expect(await ended(api, id)).toMatchObject({ status: 'completed', version: 2, error: null });
    expect(paths()).toEqual(['first', 'broken', 'mended/200']);
    expect([
      (await api.post(`/runs/${id}/retry`)).status,
      (await api.post(`/runs/${id}/cancel`)).status,
    ]).toEqual([409, 409]);
  });

  it('is refused, with the reason, when the failed step is gone', async () => {
    const id = await start([call('doomed', 'broken')], { name: 'Gone' });
    await ended(api, id);
    await applySteps(api, [call('other')], { name: 'Gone' });
    expect(await api.post(`/runs/${id}/retry`)).toMatchObject({
      status: 409,
      text: expect.stringContaining('doomed'),
    });
  });

  it('repeats only the failed items of a loop, for every run that a filter finds', async () => {
    const playbookId = await applySteps(api, [
      { each: ['a', 'broken', 'c'], as: 'name', do: [call('item', '${name}')] },
    ]);
    const ids = [await launch(api, playbookId), await launch(api, playbookId)];
    for (const id of ids) expect((await ended(api, id)).status).toBe('failed');
    mock.answer(() => ({}));
    mock.requests.length = 0;
    expect((await ok(api.post('/runs/retry', { playbookId }))).retried.toSorted()).toEqual(
      ids.toSorted(),
    );
    for (const id of ids) expect((await ended(api, id)).status).toBe('completed');
    expect(paths()).toEqual(['broken', 'broken']);
  });

  it('of a parent continues its failed child', async () => {
    await applySteps(api, [call('first'), call('second', 'broken')], { name: 'Child' });
    const id = await start([{ playbook: 'Child' }]);
    expect((await ended(api, id)).status).toBe('failed');
    mock.answer(() => ({}));
    await ok(api.post(`/runs/${id}/retry`));
    expect((await ended(api, id)).status).toBe('completed');
    expect(paths()).toEqual(['first', 'broken', 'broken']);
  });
});

describe('cancel', () => {
  it('ends a waiting run and its child', async () => {
    const childId = await applySteps(api, [{ wait: '30d' }, call('never')], { name: 'Sleeper' });
    const id = await start([{ playbook: 'Sleeper' }]);
    await runIn(api, id, 'waiting');
    expect(await ok(api.post(`/runs/${id}/cancel`))).toMatchObject({ status: 'cancelled' });
    const [child] = (await ok(api.get(`/runs?playbookId=${childId}`))).runs;
    expect(await ended(api, child.id)).toMatchObject({ status: 'cancelled', parentRunId: id });
    expect(paths()).toEqual([]);
  });
});

describe('a wait for an event', () => {
  const paid = {
    id: 'paid',
    wait: { event: 'order.paid', where: 'order = {{ trigger.payload.data.order }}', timeout: '1h' },
  };
  const on = { trigger: { type: 'event', event_name: 'order.placed' } };
  const event = (type, order) => ({ type, data: { order } });
  const runsOf = (playbookId, status) =>
    eventually(async () => {
      const { runs } = await ok(api.get(`/runs?playbookId=${playbookId}&status=${status}`));
      expect(runs).not.toEqual([]);
      return runs;
    });

  it('takes only its own event', async () => {
    const playbookId = await applySteps(
      api,
      [paid, { end: 'Paid {{ steps.paid.event.data.order }}' }],
      on,
    );
    await ok(api.post('/events', [event('order.placed', 1), event('order.placed', 2)]));
    await eventually(async () => expect(await runsOf(playbookId, 'waiting')).toHaveLength(2));
    await ok(api.post('/events', [event('order.paid', 3), event('order.paid', 2)]));
    expect(await runsOf(playbookId, 'completed')).toMatchObject([{ message: 'Paid 2' }]);
    expect(await runsOf(playbookId, 'waiting')).toHaveLength(1);
  });

  it('takes the first of the events that follow closely on one another', async () => {
    const end = '{{ steps.paid.event.data.part }}';
    const playbookId = await applySteps(api, [paid, { end }], on);
    const orders = [...Array(40).keys()];
    await ok(
      api.post(
        '/events',
        orders.map((order) => event('order.placed', order)),
      ),
    );
    await atRest(runningDatabase(playbus.dataFolder));
    for (const order of orders)
      for (const part of ['first', 'second', 'third'])
        await ok(api.post('/events', { type: 'order.paid', data: { order, part } }));
    await atRest(runningDatabase(playbus.dataFolder));
    const runs = await runsOf(playbookId, 'completed');
    expect(runs.map(({ message }) => message)).toEqual(orders.map(() => 'first'));
  });

  it('is satisfied by an event that came before the run had started', async () => {
    const playbookId = await applySteps(api, [paid], on);
    await ok(api.post('/events', [event('order.placed', 1), event('order.paid', 1)]));
    expect(await runsOf(playbookId, 'completed')).toHaveLength(1);
  });

  it('is satisfied by an event that came before the step ahead had returned', async () => {
    mock.answer(async () => ok(api.post('/events', event('order.paid', 1))).then(() => ({})));
    const playbookId = await applySteps(api, [call('charge'), paid], on);
    await ok(api.post('/events', event('order.placed', 1)));
    expect(await runsOf(playbookId, 'completed')).toHaveLength(1);
  });

  it('is not satisfied by the event that started the run, and goes on at its timeout', async () => {
    const playbookId = await applySteps(
      api,
      [{ id: 'next', wait: { event: 'order.*', timeout: '1s' } }],
      on,
    );
    await ok(api.post('/events', event('order.placed', 1)));
    const [{ id }] = await runsOf(playbookId, 'completed');
    expect(stepOf(await ended(api, id), 'next').output).toEqual({ event: null, timed_out: true });
  });
});

it('resumes a wait once after a crash, on the version that it started on', async () => {
  const short = await start([{ wait: '10m' }, call('woke')], { name: 'Nap' });
  const long = await start([{ wait: '30d' }, call('never')]);
  await applySteps(api, [call('changed')], { name: 'Nap' });
  await playbus.kill();
  await playbus.restart({ env: new TestClock(playbus.folder, Date.now() + 11 * 60_000).env });
  expect(await ended(api, short)).toMatchObject({ status: 'completed', version: 1 });
  expect((await ok(api.get(`/runs/${long}`))).status).toBe('waiting');
  expect(paths()).toEqual(['woke']);
});

it('still reads and cancels a run whose version a lowered limit refuses', async () => {
  const stages = [{ key: 'rest', name: 'Rest', category: 'started' }];
  const id = await start([{ wait: '30d' }, call('one'), call('two')], { stages });
  await playbus.restart({ env: { PLAYBUS_MAX_FLOW_NODES: '2' } });
  expect(await ok(api.get(`/runs/${id}`))).toMatchObject({ status: 'waiting', steps: [] });
  expect((await ok(api.get('/focus-sessions?view=full'))).sessions).toContainEqual(
    expect.objectContaining({ runId: id, currentStage: 'rest', stages }),
  );
  expect(await ok(api.post(`/runs/${id}/cancel`))).toMatchObject({ status: 'cancelled' });
});
