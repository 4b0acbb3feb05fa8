import { eventually, startMockServer, startPlaybus } from './harness';
import {
  automate,
  ended,
  endedRuns,
  graph,
  inNewWorkspace,
  ok,
  output,
  stepOf,
} from './harness/flows';

describe.each([
  ['in one process', false],
  ['with each service in its own process', true],
])('the road, %s', (_, separate) => {
  let playbus, api, mock;

  beforeAll(async () => {
    [playbus, mock] = await Promise.all([startPlaybus({ separate }), startMockServer()]);
  });
  beforeEach(async () => {
    api = await inNewWorkspace(playbus.api);
  });
  afterAll(() => Promise.all([playbus?.stop(), mock?.stop()]));

  it('takes an event through every service, and records each step and action', async () => {
    const flow = graph(
      [
        [
          'total',
          'compute',
          { operation: 'multiply', left: '{{trigger.payload.data.crates}}', right: 12 },
        ],
        ['large', 'condition', { expression: 'steps.total.output.result >= 100' }],
        output('record', 'entity_create', {
          profileSlug: 'shipment',
          title: '{{steps.total.output.result}} bottles',
        }),
        [
          'book',
          'fetch',
          {
            method: 'POST',
            url: `${mock.url}/book`,
            body: { bottles: '{{steps.total.output.result}}' },
          },
        ],
        output('mark', 'entity_update', {
          entityId: '{{steps.record.output.entityId}}',
          properties: { booked: '{{steps.book.output.body.ok}}' },
        }),
        output('tell', 'notification', {
          title: 'Booked',
          body: 'Order {{trigger.payload.subjectId}}',
        }),
      ],
      ['start>total', 'total>large', 'large:yes>record', 'record>book', 'book>mark', 'mark>tell'],
    );
    const { id } = await automate(api, flow, {
      eventPattern: 'order.*',
      filters: { crates: { $gte: 1 } },
    });

    const published = await api.post('/events', {
      id: 'e1',
      type: 'order.packed',
      subjectId: 'A7',
      data: { crates: 10 },
    });
    expect(published).toMatchObject({
      status: 202,
      body: { events: [{ id: 'e1', duplicate: false }] },
    });

    const [run] = await endedRuns(api, id, 1);
    expect(run).toMatchObject({ status: 'completed', eventId: 'e1', version: 1, error: null });
    expect(run.steps.map(({ nodeId }) => nodeId)).toEqual([
      'start',
      'total',
      'large',
      'record',
      'book',
      'mark',
      'tell',
    ]);
    expect(stepOf(run, 'total')).toMatchObject({
      input: { left: 10 },
      output: { result: 120 },
      durationMs: expect.any(Number),
      error: null,
    });
    expect(mock.requests.at(-1).body).toEqual({ bottles: 120 });
    expect((await ok(api.get('/entities'))).entities).toMatchObject([
      { title: '120 bottles', properties: { booked: true } },
    ]);
    expect((await ok(api.get('/notifications'))).notifications).toMatchObject([
      { title: 'Booked', body: 'Order A7' },
    ]);
    const { actions } = await ok(api.get(`/actions?runId=${run.id}`));
    expect(actions.map(({ verb }) => verb).toSorted()).toEqual([
      'entity.create',
      'entity.update',
      'http.request',
      'notification.create',
    ]);
  });

  it('opens one session about a new supplier, and none about a new invoice', async () => {
    const playbook = await ok(
      api.post('/playbooks', {
        name: 'Vet a supplier',
        goalTemplate: 'Check references in {country}',
        params: [{ name: 'country', type: 'text', default: 'Norway' }],
        subjectProfile: { profileSlug: 'supplier' },
      }),
    );
    const flow = graph([['vet', 'playbook_run', { playbookName: 'Vet a supplier' }]]);
    const { id } = await automate(api, flow, {
      eventPattern: 'entity.*',
      filters: { profileSlug: 'supplier' },
    });

    await ok(api.post('/entities', { profileSlug: 'invoice', title: 'March' }));
    const supplier = await ok(
      api.post('/entities', { profileSlug: 'supplier', title: 'Fjord Glass' }),
    );
    await endedRuns(api, id, 1);
    await ok(api.patch(`/entities/${supplier.id}`, { title: 'Fjord Glassworks' }));
    const [, second] = await endedRuns(api, id, 2);

    const { sessions } = await ok(api.get('/focus-sessions'));
    expect(sessions).toMatchObject([
      {
        playbookId: playbook.id,
        subjectEntityId: supplier.id,
        goal: 'Check references in Norway',
        status: 'active',
      },
    ]);
    const [session] = sessions;
    expect(stepOf(second, 'vet').output).toMatchObject({ status: 'reused', sessionId: session.id });
    expect((await ok(api.get(`/runs/${session.runId}`))).status).toBe('waiting');

    const complete = () =>
      api.post(`/focus-sessions/${session.id}/complete`, { summary: 'Sound.' });
    expect((await complete()).body).toMatchObject({ status: 'closed', summary: 'Sound.' });
    expect((await ended(api, session.runId)).status).toBe('completed');
    expect((await complete()).status).toBe(409);
  });

  it('starts a run by hand once per Idempotency-Key, and shows it at once', async () => {
    const { id } = await automate(api, graph([['now', 'compute', { operation: 'now' }]]));
    const keyed = api.withHeaders({ 'idempotency-key': 'once' });
    const answers = await Promise.all(
      [1, 2, 3].map(() => ok(keyed.post(`/automations/${id}/trigger`, { payload: { n: 1 } }))),
    );
    expect(new Set(answers.map(({ runId }) => runId)).size).toBe(1);
    expect((await ok(api.get(`/runs/${answers[0].runId}`))).trigger.payload).toEqual({ n: 1 });
    expect((await keyed.post(`/automations/${id}/trigger`, { payload: { n: 2 } })).status).toBe(
      409,
    );
    expect((await playbus.api.get(`/runs/${answers[0].runId}`)).status).toBe(404);
  });

  it('serves its health and its description without a key', async () => {
    const open = playbus.api.withKey(undefined);
    await eventually(async () =>
      expect((await open.get('/readyz')).body).toEqual({ status: 'ready' }),
    );
    expect((await open.get('/healthz')).status).toBe(200);
    expect(Object.keys((await ok(open.get('/openapi.json'))).paths)).toContain('/api/hub/events');
    expect((await open.get('/docs')).text).toContain('swagger-ui');
    expect((await open.get('/docs/swagger-ui-bundle.js')).status).toBe(200);
    expect((await open.get('/runs')).status).toBe(401);
  });
});
