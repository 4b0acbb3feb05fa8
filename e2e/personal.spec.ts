import { stringifyJson } from '@playbus/contracts';
import { newWorkspace, succeed } from './entities-setup';
import { type Api, eventually, type Playbus, startPlaybus } from './harness';
import { ended, launch } from './harness/flows';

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
  admin = await newWorkspace(playbus);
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
