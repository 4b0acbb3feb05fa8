import { type Api, eventually, type Playbus, startPlaybus } from './harness';
import { ok } from './harness/flows';
import { listed, refusalOf } from './proposals-setup';

let playbus: Playbus;
let api: Api;

beforeAll(async () => {
  playbus = await startPlaybus();
  api = playbus.api;
});
afterAll(() => playbus?.stop());

const text = (name: string, rest = '') =>
  `# At the gate.\nname:  ${name}\n${rest}steps:\n  - end: Welcome.   # warmly\n`;
const sourceOf = async ({ id, version }) =>
  (await ok(api.get(`/playbooks/${id}/versions/${version}`))).source;

it('replaces the whole definition by a text, in one version, and keeps that text', async () => {
  const first = await ok(api.post('/playbooks', { source: text('Greet', 'description: Old\n') }));
  const save = (source: string, version: number) =>
    api.patch(`/playbooks/${first.id}`, { source, version });
  await ok(api.post(`/playbooks/${first.id}/pause`));
  const renamed = await ok(save(text('Hail'), 1));
  expect(renamed).toMatchObject({ name: 'Hail', description: null, status: 'paused', version: 2 });
  expect(await sourceOf(renamed)).toBe(text('Hail'));
  expect(refusalOf(await save(text('Wave'), 1))).toBe('409 stale_version');
  expect((await ok(save(text('Hail'), 2))).version).toBe(2);
  expect((await ok(save(`# Twice.\n${text('Hail')}`, 2))).version).toBe(3);
  expect(await ok(save('steps: [{ end: Hi }]', 3))).toMatchObject({ name: 'Hail', version: 4 });
});

it('keeps a text with errors only as a draft, and says where they are', async () => {
  const broken = (name: string) => text(name).replace('end:', 'goto:');
  await ok(api.post('/playbooks', { source: text('Live') }));
  const { body } = await api.patch('/playbooks/Live', { source: broken('Live') });
  expect(body).toMatchObject({ code: 'invalid_definition', problems: [{ line: 4 }] });
  expect((await ok(api.post('/playbooks', { source: broken('Held') }))).status).toBe('draft');
  expect((await ok(api.patch('/playbooks/Held', { source: text('Held') }))).status).toBe('active');
  expect(refusalOf(await api.patch('/playbooks/Held', { source: text('Live') }))).toBe(
    '409 name_taken',
  );
  for (const wrong of [
    { source: text('Held'), name: 'Other' },
    { source: `${text('A')}---\n${text('B')}` },
    { source: 'kind: constants\nvalues: {}' },
    { source: 'steps: [' },
    { source: 7 },
  ])
    expect((await api.patch('/playbooks/Held', wrong)).status).toBe(400);
});

it("refuses a written-out credential before it is logged, and names an agent's proposal", async () => {
  const server =
    'url: https://depot.example/mcp\nauth_type: bearer\nauth_config: { token: tk-7731 }';
  const { status } = await api.post('/capabilities', { source: `name: depot\n${server}` });
  expect(status).toBe(400);
  expect((await api.get('/actions')).text).not.toContain('tk-7731');

  const { key } = await ok(api.post('/keys', { kind: 'agent', scopes: ['hub-protocol.write'] }));
  await ok(api.withKey(key).post('/playbooks', { source: text('Proposed') }));
  const [{ id, summary }] = await listed(api, 'proposals');
  expect(summary).toBe('Create playbook "Proposed"');
  await ok(api.post(`/proposals/${id}/approve`));
  const saved = await eventually(() => ok(api.get('/playbooks/Proposed')));
  expect(await sourceOf(saved)).toBe(text('Proposed'));
});
