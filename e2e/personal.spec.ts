import { stringifyJson } from '@playbus/contracts';
import { type Api, eventually, type Playbus, startPlaybus } from './harness';
import { succeed } from './harness/assertions';
import { applySteps, ended, inNewWorkspace, launch, runIn } from './harness/flows';

let playbus: Playbus;
let admin: Api;
let ana: Member;
let ben: Member;

interface Member {
  id: string;
  key: string;
  api: Api;
}

const scopes = ['hub-protocol.read', 'hub-protocol.write'];

async function member(handle: string): Promise<Member> {
  const user = { handle, email: `${handle}@example.com`, role: 'member' };
  const { id } = await succeed(admin.post('/users', user));
  const { key } = await succeed(admin.post('/keys', { kind: 'person', userId: id, scopes }));
  return { id, key, api: admin.withKey(key) };
}

beforeAll(async () => {
  playbus = await startPlaybus();
});
beforeEach(async () => {
  admin = await inNewWorkspace(playbus.api);
  [ana, ben] = [await member('ana'), await member('ben')];
});
afterAll(() => playbus.stop());

const FROST = {
  name: 'Frost',
  scope: 'personal',
  trigger: { type: 'event', event: 'frost.forecast' },
  steps: [{ tool: 'notify_user', user_id: '{{ context.user_id }}', title: 'Frost', body: 'Cover' }],
};
const OPT_IN = '/playbooks/Frost/opt-in';
const save = (fields: object = {}) => succeed(admin.post('/playbooks', { ...FROST, ...fields }));
const apply = (fields: object) =>
  succeed(admin.post('/apply', { source: stringifyJson({ ...FROST, ...fields }) }));
const notices = async ({ api }: Member) => (await succeed(api.get('/notifications'))).total;

/** The runs that a new forecast starts, once they have ended. */
async function forecast(): Promise<{ id: string; status: string }[]> {
  const [{ id }] = (await admin.post('/events', { type: 'frost.forecast' })).body.events;
  const runIds: string[] = await eventually(async () => {
    const { decisions } = await succeed(admin.get(`/events/${id}/decisions`));
    const ids = decisions.map(({ runId }: { runId?: string }) => runId);
    return ids.every(Boolean) && ids;
  });
  return Promise.all(runIds.map((runId) => ended(admin, runId)));
}

it('runs once for each user who has opted in, across edits, until they opt out', async () => {
  const { id } = await save();
  expect(await forecast()).toEqual([]);
  for (const { api } of [ana, ana, ben]) {
    expect(await succeed(api.post(OPT_IN))).toMatchObject({ id, optedIn: true });
  }
  expect((await succeed(admin.get('/playbooks/Frost'))).version).toBe(1);
  expect(await forecast()).toMatchObject([{ status: 'completed' }, { status: 'completed' }]);
  expect([await notices(ana), await notices(ben)]).toEqual([1, 1]);

  await succeed(admin.patch('/playbooks/Frost', { description: 'For the allotments' }));
  expect(await succeed(ben.api.delete(OPT_IN))).toMatchObject({ optedIn: false });
  expect(await forecast()).toMatchObject([{ version: 2 }]);
  expect([await notices(ana), await notices(ben)]).toEqual([2, 1]);

  await succeed(admin.post('/playbooks/Frost/archive'));
  expect(await forecast()).toEqual([]);
  expect((await ben.api.post(OPT_IN)).body.code).toBe('archived');
});

it('shows a run and an opt-in to their user and to admins', async () => {
  const { id } = await save();
  await succeed(ana.api.post(OPT_IN));
  const namesAna = async (path: string) =>
    stringifyJson(await succeed(ben.api.get(path))).includes(ana.id);
  expect(await namesAna('/events')).toBe(false);
  const [run] = await forecast();
  expect((await ana.api.get(`/runs/${run.id}`)).status).toBe(200);
  expect((await ben.api.get(`/runs/${run.id}`)).status).toBe(404);

  const about = { id, name: 'Frost', personal: true };
  expect(await succeed(ana.api.get(OPT_IN))).toEqual({ ...about, optedIn: true });
  expect(await succeed(ben.api.get(OPT_IN))).toEqual({ ...about, optedIn: false });
  expect((await succeed(admin.get(OPT_IN))).userIds).toEqual([ana.id]);
  for (const path of ['/playbooks/Frost', '/actions', '/runs', '/activity']) {
    expect({ path, namesAna: await namesAna(path) }).toEqual({ path, namesAna: false });
  }
});

describe('what a personal run does', () => {
  const PRIVATE = { scope: 'personal' };
  const DIARY = [
    { tool: 'entity_create', title: 'Seed tray' },
    {
      tool: 'draft_for_approval',
      recipient: 'gp@clinic.test',
      payload: { subject: 'Knee', body: 'Sore' },
    },
  ];
  const mentions = async (api: Api, path: string, text: string) =>
    (await api.get(path)).text.includes(text);

  it('is in the events, the stream and the feed of its user and of admins only', async () => {
    await applySteps(admin, [{ say: 'Hello' }], { name: 'Helper' });
    const id = await applySteps(admin, [...DIARY, { playbook: 'Helper' }], PRIVATE);
    await ended(ana.api, await launch(ana.api, id));
    const [draft] = (await succeed(ana.api.get('/proposals'))).proposals;
    await succeed(ana.api.post(`/proposals/${draft.id}/reject`));
    for (const path of ['/events', '/activity']) {
      const seen = [ana.api, admin, ben.api].map((api) => mentions(api, path, ana.id));
      expect([path, ...(await Promise.all(seen))]).toEqual([path, true, true, false]);
    }
    expect((await succeed(ben.api.get('/events'))).total).toBe(2);
    expect((await succeed(ben.api.get('/runs'))).total).toBe(0);
    const [own] = (await succeed(ana.api.get('/events?type=run.finish.completed'))).events;
    expect((await ben.api.get(`/events/${own.id}/decisions`)).status).toBe(404);

    await admin.post('/events', { type: 'day.ended' });
    const streamed = async ({ key }: Member) => {
      const headers = { authorization: `Bearer ${key}` };
      const response = await fetch(`${playbus.url}/api/hub/events/stream?last=100`, { headers });
      let text = '';
      for await (const chunk of response.body!) {
        text += Buffer.from(chunk).toString();
        if (text.includes('day.ended')) break;
      }
      return text.includes(ana.id);
    };
    expect([await streamed(ana), await streamed(ben)]).toEqual([true, false]);
  });

  it("is read by that user's personal runs, and by no shared run of theirs", async () => {
    await ended(admin, await launch(admin, await applySteps(admin, DIARY, PRIVATE)));
    const [draft] = (await succeed(admin.get('/proposals'))).proposals;
    const reads = [
      { tool: 'runs_query', includeSteps: true },
      { tool: 'proposals_query' },
      { tool: 'query_collection', collection: 'AgentAction' },
    ];
    const found = async (rest = {}) => {
      const { steps } = await ended(
        admin,
        await launch(admin, await applySteps(admin, reads, rest)),
      );
      return steps.map((step: object) => stringifyJson(step).includes(draft.id));
    };
    expect(await found(PRIVATE)).toEqual([true, true, true]);
    expect(await found()).toEqual([false, false, false]);
  });

  it("fires that user's personal triggers, and shared ones only by changing a record", async () => {
    const on = (name: string, event: string, rest = {}) =>
      applySteps(admin, [{ say: 'Seen' }], { name, trigger: { type: 'event', event }, ...rest });
    await on('Shared', 'proposal.created.completed');
    await on('Records', 'entity.create.completed');
    await on('Own', 'proposal.created.completed', PRIVATE);
    for (const { api } of [ana, ben]) await succeed(api.post('/playbooks/Own/opt-in'));
    const wait = [{ wait: { event: 'proposal.created.completed' } }];
    const waiting = await launch(admin, await applySteps(admin, wait, { name: 'Waiting' }));
    await runIn(admin, waiting, 'waiting');
    await ended(ana.api, await launch(ana.api, await applySteps(admin, DIARY, PRIVATE)));
    const names = async (api: Api): Promise<string[]> =>
      (await succeed(api.get('/runs'))).runs.map(({ name }: { name: string }) => name).sort();
    await eventually(async () =>
      expect(await names(ana.api)).toEqual(expect.arrayContaining(['Own', 'Records'])),
    );
    expect(await names(ben.api)).toEqual(['Records', 'Waiting']);
    expect((await succeed(admin.get(`/runs/${waiting}`))).status).toBe('waiting');
  });

  it('waits at a gate for the approver whom it names', async () => {
    const id = await applySteps(admin, [{ approve: 'Buy a shed?', approvers: 'ben' }], PRIVATE);
    const runId = await launch(ana.api, id);
    await runIn(ana.api, runId, 'waiting_for_approval');
    const [gate] = (await succeed(ben.api.get('/proposals'))).proposals;
    expect((await ana.api.post(`/proposals/${gate.id}/approve`)).status).toBe(403);
    await succeed(ben.api.post(`/proposals/${gate.id}/approve`));
    expect((await ended(ana.api, runId)).status).toBe('completed');
  });
});

it("keeps the drafts in a shared run's steps from members who did not start it", async () => {
  const payload = { title: 'Rent', body: 'Overdue' };
  const id = await applySteps(admin, [{ tool: 'draft_for_approval', owner: 'ana', payload }]);
  const { id: runId } = await ended(ana.api, await launch(ana.api, id));
  const shows = async (api: Api) => (await api.get(`/runs/${runId}`)).text.includes('Overdue');
  expect([await shows(admin), await shows(ana.api), await shows(ben.api)]).toEqual([
    true,
    true,
    false,
  ]);
  const reader = await applySteps(admin, [
    { tool: 'runs_query', playbookId: id, includeSteps: true },
  ]);
  const [{ output }] = (await ended(ben.api, await launch(ben.api, reader))).steps;
  expect(output.runs[0].steps).toMatchObject([{ status: 'completed', input: null, output: null }]);
});

it.each(['end', 'fail'])("keeps a personal child's %s out of a shared parent", async (last) => {
  const child = await applySteps(
    admin,
    [{ set: { note: 'Dentist' } }, { [last]: 'At the ${note}' }],
    { scope: 'personal', variables: { note: { type: 'any' } } },
  );
  const recordOf = async (scope: string) => {
    const parent = await applySteps(admin, [{ playbook: child }], { scope });
    return ended(admin, await launch(ana.api, parent));
  };
  const shared = await recordOf('app_wide');
  expect(shared.status).toBe(last === 'end' ? 'completed' : 'failed');
  expect(stringifyJson(shared)).not.toContain('Dentist');
  expect(stringifyJson(await recordOf('personal'))).toContain('At the Dentist');
});

it('keeps a state for each user', async () => {
  const steps = [
    { say: "{{ automation.state.last | default: 'nobody' }}" },
    { tool: 'set_state', values: { last: '{{ user.handle }}' } },
  ];
  const id = await applySteps(admin, steps, { scope: 'personal' });
  const last = async ({ api }: Member) => (await ended(api, await launch(api, id))).message;
  expect([await last(ana), await last(ben), await last(ana)]).toEqual(['nobody', 'nobody', 'ana']);
});

it('runs by hand as whoever starts it, with no opt-in', async () => {
  const { id } = await save();
  expect((await ended(ben.api, await launch(ben.api, id))).status).toBe('completed');
  expect([await notices(ana), await notices(ben)]).toEqual([0, 1]);
});

it.each(['agent', 'service'])('does not let a key of the kind %s opt its user in', async (kind) => {
  await save();
  const { key } = await succeed(admin.post('/keys', { kind, userId: ana.id, scopes }));
  const { status, body } = await admin.withKey(key).post(OPT_IN);
  expect([status, body.code]).toEqual([403, 'person_only']);
});

it('keeps the scope that it began with', async () => {
  await save();
  const refused = { code: 'scope_fixed' };
  expect((await admin.patch('/playbooks/Frost', { scope: null })).body.problems).toMatchObject([
    refused,
  ]);
  expect(await apply({ scope: 'app_wide' })).toMatchObject({
    results: [{ outcome: 'refused' }],
    problems: [refused],
  });
  expect((await apply({ scope: undefined, guardrails: { scope: 'personal' } })).problems).toEqual(
    [],
  );

  await save({ name: 'Thaw', scope: 'app_wide' });
  expect((await admin.patch('/playbooks/Thaw', { scope: 'personal' })).status).toBe(400);
  expect((await ana.api.post('/playbooks/Thaw/opt-in')).body.code).toBe('not_personal');
});

it('lets a misspelt scope be mended', async () => {
  expect((await apply({ scope: 'persnal' })).results).toMatchObject([{ status: 'draft' }]);
  expect((await apply({})).results).toMatchObject([{ status: 'active' }]);
  await succeed(ana.api.post(OPT_IN));
});

it('opts in and out from the command line', async () => {
  await save();
  const env = { PLAYBUS_URL: playbus.url, PLAYBUS_API_KEY: ana.key };
  for (const [command, said, runs] of [
    ['opt-in', 'You have opted in to "Frost".\n', 1],
    ['opt-out', 'You have opted out of "Frost".\n', 0],
  ] as const) {
    expect((await playbus.cli(['playbook', command, 'frost'], { env })).stdout).toBe(said);
    expect(await forecast()).toHaveLength(runs);
  }
});
