import { type Api, eventually, type Playbus, startPlaybus } from './harness';
import { expectRefusal, succeed } from './harness/assertions';
import { create, eventsAbout, newUser } from './harness/entities';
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

const graph = (type: string, data: object) => ({ nodes: [{ id: 'only', type, data }], edges: [] });
const sum = (left: unknown) => graph('compute', { operation: 'add', left, right: 1 });
const BROKEN = sum('{{ steps.nowhere.output }}');

const automation = (fields: object = {}) => ({
  name: 'Count arrivals',
  triggerType: 'event',
  triggerConfig: { eventPattern: 'boat.arrived' },
  flowDefinition: sum(1),
  ...fields,
});
const save = (fields?: object, as = api) => as.post('/automations/create', automation(fields));
const codes = ({ problems }: { problems: { code: string }[] }) => problems.map(({ code }) => code);

/** What each trigger makes of a new event. */
async function outcomes(type = 'boat.arrived') {
  const [{ id }] = (await api.post('/events', { type, data: {} })).body.events;
  return eventually(async () => {
    const { decisions } = await succeed(api.get(`/events/${id}/decisions`));
    const all = decisions.map(({ outcome }: { outcome: string }) => outcome);
    return !all.includes('pending') && all;
  });
}

describe('statuses', () => {
  it('fires only while active, and ends in the archive', async () => {
    const { id, status } = await succeed(save());
    expect([status, await outcomes()]).toEqual(['draft', ['inactive']]);
    await succeed(api.post('/automations/count%20ARRIVALS/activate'));
    expect(await outcomes()).toEqual(['fired']);
    await succeed(api.post(`/automations/${id}/pause`));
    expect(await outcomes()).toEqual(['inactive']);
    expect(await succeed(api.post(`/automations/${id}/archive`))).toMatchObject({ version: 1 });
    expect(await outcomes()).toEqual([]);

    expectRefusal(await api.post(`/automations/${id}/activate`), 409, 'archived');
    expectRefusal(await api.post(`/automations/${id}/trigger`), 409, 'archived');
    expect((await succeed(api.get('/automations'))).total).toBe(0);
    expect((await succeed(api.get('/automations?status=archived'))).total).toBe(1);
    expect((await eventsAbout(api, id)).map(({ type }) => type)).toEqual(
      ['create', 'activate', 'pause', 'archive'].map((verb) => `automation.${verb}.completed`),
    );
    const successor = await succeed(save());
    expect((await succeed(api.get('/automations/Count arrivals'))).id).toBe(successor.id);
  });

  it('stops firing when its trigger becomes manual', async () => {
    const { id } = await succeed(save({ status: 'active' }));
    await succeed(api.patch(`/automations/${id}`, { triggerType: 'manual' }));
    expect(await outcomes()).toEqual([]);
  });

  it('holds a new playbook with errors as a draft until it is mended', async () => {
    const draft = await succeed(api.post('/playbooks', { name: 'Moor', flowDefinition: BROKEN }));
    expect([draft.status, codes(draft)]).toEqual(['draft', ['unknown_step']]);
    expectRefusal(await api.post('/playbooks/Moor/activate'), 400, 'nowhere');
    expectRefusal(await api.post('/playbooks/Moor/run'), 400, 'nowhere');
    const mended = await succeed(api.patch('/playbooks/Moor', { flowDefinition: sum(1) }));
    expect(mended).toMatchObject({ status: 'active', version: 2, problems: [] });
  });

  it('never lets errors displace a working version', async () => {
    const saved = await succeed(save({ status: 'active' }));
    expectRefusal(
      await api.patch(`/automations/${saved.id}`, { flowDefinition: BROKEN }),
      400,
      'nowhere',
    );
    expect(await succeed(api.get(`/automations/${saved.id}`))).toMatchObject(saved);
  });
});

describe('refusals', () => {
  it.each<[object, string, string]>([
    [{ status: 'active', flowDefinition: BROKEN }, 'unknown_step', 'nowhere'],
    [{ status: 'active', triggerType: 'cron', triggerConfig: null }, 'missing_field', 'expression'],
    [{ descripton: 'x' }, 'unknown_field', 'descripton'],
    [{ kind: 'playbook' }, 'unknown_field', 'kind'],
    [{ name: null }, 'missing_field', 'name'],
    [{ name: 'x'.repeat(501) }, 'invalid_field', '500'],
    [{ status: 'live' }, 'invalid_field', 'status'],
    [
      { status: 'active', flowDefinition: graph('playbook_run', { playbookName: 'Moor' }) },
      'unknown_playbook',
      'Moor',
    ],
  ])('answers %j with a 400 and writes nothing', async (fields, code, naming) => {
    const answer = await save(fields);
    expectRefusal(answer, 400, naming);
    expect(codes(answer.body)).toEqual([code]);
    expect((await succeed(api.get('/automations'))).total).toBe(0);
  });

  it('refuses a goal with an undeclared name', async () => {
    expectRefusal(
      await api.post('/playbooks', { name: 'a', goalTemplate: 'Moor {boat}' }),
      400,
      'boat',
    );
  });

  it('lets members read but not save, and keeps workspaces apart', async () => {
    const { id } = await succeed(save());
    const member = await newUser(api, 'mia');
    await succeed(api.patch(`/users/${member.id}`, { role: 'member' }));
    await succeed(member.api.get(`/automations/${id}`));
    expectRefusal(await save({ name: 'Mine' }, member.api), 403, 'developer');
    expectRefusal(await member.api.post('/apply', { source: 'goalTemplate: a' }), 403, 'developer');
    const elsewhere = await inNewWorkspace(playbus.api);
    expectRefusal(await elsewhere.get(`/automations/${id}`), 404, id);
    expectRefusal(await elsewhere.get(`/automations/${id}/versions/1`), 404, id);
  });
});

describe('names', () => {
  it('gives one definition for the same create sent many times, and 409 for another', async () => {
    const all = await Promise.all(Array.from({ length: 10 }, () => succeed(save())));
    expect(new Set(all.map(({ id }) => id)).size).toBe(1);
    expectRefusal(
      await save({ name: 'COUNT\u00a0arrivals', flowDefinition: sum(2) }),
      409,
      all[0].id,
    );
    expectRefusal(await save({ status: 'active' }), 409, all[0].id);
    await succeed(save({ name: 'Other' }));
    expectRefusal(
      await api.patch('/automations/Other', { name: 'count arrivals' }),
      409,
      all[0].id,
    );
  });

  it('suggests the nearest playbook, constant and kind of entity', async () => {
    await create(api, { profileSlug: 'ferry' });
    await succeed(api.post('/constants', { name: 'Fees', values: { mooring_fee: 40 } }));
    const playbook = {
      name: 'Moor a boat',
      goalTemplate: 'Moor',
      subjectProfile: { profileSlug: 'fery' },
    };
    const saved = [
      await succeed(api.post('/playbooks', playbook)),
      await succeed(
        save({ flowDefinition: graph('playbook_run', { playbookName: 'Moor a bot' }) }),
      ),
      await succeed(save({ name: 'Fee', flowDefinition: sum('{{ moring_fee }}') })),
    ];
    expect(saved.flatMap(({ problems }) => problems)).toMatchObject([
      { severity: 'warning', hint: 'Did you mean "ferry"?' },
      { severity: 'error', hint: 'Did you mean "Moor a boat"?' },
      { severity: 'error', hint: 'Did you mean "mooring_fee"?' },
    ]);
    expectRefusal(
      await api.post('/constants', { name: 'More', values: { mooring_fee: 1 } }),
      400,
      'Fees',
    );
  });
});

describe('versions', () => {
  it('lists, compares and restores them, and the last saver owns it', async () => {
    const first = await succeed(save());
    const path = `/automations/${first.id}`;
    const dana = await newUser(api, 'dana');
    const second = await succeed(
      dana.api.patch(path, { ...first, flowDefinition: sum(9007199254740993n) }),
    );
    expect(second).toMatchObject({ version: 2, ownerId: dana.id, createdBy: first.ownerId });
    expect(await succeed(api.patch(path, second))).toEqual(second);
    expect((await succeed(api.get(`${path}/compare`))).changes).toEqual([
      { path: 'flowDefinition.nodes[0].data.left', before: 1, after: 9007199254740993n },
    ]);

    const third = await succeed(api.post(`${path}/versions/1/restore`));
    expect(third).toMatchObject({ version: 3, flowDefinition: sum(1), ownerId: first.ownerId });
    const page = await succeed(api.get(`${path}/versions?limit=2`));
    expect(page).toMatchObject({ total: 3, versions: [{ restoredFrom: 1 }, { savedBy: dana.id }] });
    expect(await succeed(api.get(`${path}/versions?cursor=${page.nextCursor}`))).toMatchObject({
      versions: [{ version: 1 }],
      nextCursor: null,
    });
    expect((await succeed(api.get(`${path}/versions/1`))).document).toEqual(automation());
    expectRefusal(await api.get(`${path}/versions/4`), 404, '4');
    expectRefusal(await api.get(`${path}/versions/last`), 400, 'version');
  });

  it('lets one of several saves on the same version win', async () => {
    const { id } = await succeed(save());
    const answers = await Promise.all(
      [2, 3, 4].map((left) =>
        api.patch(`/automations/${id}`, { version: 1, flowDefinition: sum(left) }),
      ),
    );
    expect(answers.map(({ body }) => body.code ?? body.version).sort()).toEqual([
      2,
      'stale_version',
      'stale_version',
    ]);
  });

  it('answers a repeated Idempotency-Key as it did the first time', async () => {
    const { id } = await succeed(save());
    const once = () =>
      api
        .withHeaders({ 'idempotency-key': 'k' })
        .patch(`/automations/${id}`, { description: 'One' });
    const first = await succeed(once());
    await succeed(api.patch(`/automations/${id}`, { description: 'Two' }));
    expect(await succeed(once())).toEqual(first);
    expect(await succeed(api.get(`/automations/${id}`))).toMatchObject({
      description: 'Two',
      version: 3,
    });
  });
});

it('describes triggers and steps, and the bodies in OpenAPI', async () => {
  const { triggerTypes, nodeTypes } = await succeed(api.get('/automations/schema'));
  expect(triggerTypes.event.schema.properties).toHaveProperty('filters');
  expect(nodeTypes.fetch.schema.properties).toHaveProperty('url');
  const { paths } = await succeed(api.get('/openapi.json'));
  const { schema } = paths['/api/hub/playbooks'].post.requestBody.content['application/json'];
  expect(schema.properties).toHaveProperty('goalTemplate');
});
