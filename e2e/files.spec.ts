import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Api, eventually, type Playbus, scratchFolder, startPlaybus } from './harness';
import { succeed } from './harness/assertions';
import { inNewWorkspace } from './harness/flows';

let playbus: Playbus;
let api: Api;
let folder: string;

beforeAll(async () => {
  playbus = await startPlaybus();
});
beforeEach(async () => {
  api = await inNewWorkspace(playbus.api);
  folder = scratchFolder();
});
afterAll(() => playbus.stop());

const PLAYBOOK = `# Charged on arrival.
name: Charge for a berth
slug: berth
steps:
  - id: fee
    tool: compute
    operation: multiply
    left: "{{ nightly_rate }}" # set in rates.yaml
    right: 3
  - end: Due {{ steps.fee.result }}.
`;
const FILES = {
  'a-binding.json':
    '{"event": "boat_moored", "action": "run_playbook", "target_playbook": "berth"}',
  'deep/berth.yaml': PLAYBOOK,
  'rates.yaml': `kind: constants
values: { nightly_rate: 14, harbour_id: 9007199254740993 }
---
kind: template
name: receipt
body: You paid {{ sum }}.
`,
};

function write(files: Record<string, string | Buffer>) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

async function cli(args: string[], as = api) {
  const { workspace } = await succeed(as.get('/me'));
  return playbus.cli(args, { cwd: folder, env: { PLAYBUS_WORKSPACE: workspace.id } });
}

async function applied(path: string, as = api) {
  const { stdout } = await cli(['apply', path, '--json'], as);
  const { results, problems } = JSON.parse(stdout);
  expect(problems).toEqual([]);
  return results.map(
    (it: Record<string, string>) => `${it.outcome} ${it.kind} ${it.version} ${it.status}`,
  );
}

const apply = (source: string, more = {}) => succeed(api.post('/apply', { source, ...more }));

it('applies a folder in dependency order, and what it defines runs', async () => {
  write(FILES);
  const kinds = ['constants', 'template', 'playbook', 'automation'];
  expect(await applied('.')).toEqual(kinds.map((kind) => `created ${kind} 1 active`));
  expect(await applied('.')).toEqual(kinds.map((kind) => `unchanged ${kind} 1 active`));

  await api.post('/events', { type: 'boat_moored', data: {} });
  const { id } = await succeed(api.get('/playbooks/berth'));
  const run = await eventually(
    async () =>
      (await succeed(api.get(`/runs?playbookId=${id}&status=completed`))).runs[0] ?? false,
  );
  expect((await succeed(api.get(`/runs/${run.id}`))).message).toBe('Due 42.');
});

it('exports files that apply back with no change, and that rebuild the workspace', async () => {
  write(FILES);
  await applied('.');
  await succeed(api.patch('/playbooks/berth', { description: 'Three nights', status: 'paused' }));
  await succeed(api.post('/automations/Run berth on boat_moored/archive'));
  for (const name of ['../Up', 'up!'])
    await succeed(api.post('/playbooks', { name, goalTemplate: 'no' }));

  expect((await cli(['export', 'out'])).code).toBe(0);
  const exported = readFileSync(join(folder, 'out/playbooks/berth.yaml'), 'utf8');
  expect(exported).toMatch(/^# Charged on arrival\.\n[^]*# set in rates\.yaml[^]*Three nights/);
  expect(readFileSync(join(folder, 'out/constants/rates.yaml'), 'utf8')).toContain(
    '9007199254740993',
  );
  expect((await applied('out')).map((line: string) => line.split(' ')[0])).toEqual(
    Array(5).fill('unchanged'),
  );
  expect(await applied('out', await inNewWorkspace(playbus.api))).toContain(
    'created playbook 1 paused',
  );
});

it('shows a diff under --dry-run, and writes nothing', async () => {
  write(FILES);
  await applied('.');
  write({ 'deep/berth.yaml': PLAYBOOK.replace('right: 3', 'right: 4') });
  const { code, stdout } = await cli(['apply', '.', '--dry-run']);
  expect([code, stdout]).toEqual([
    0,
    expect.stringContaining('  - steps[0].right: 3\n  + steps[0].right: 4\n'),
  ]);
  expect((await succeed(api.get('/playbooks/berth'))).version).toBe(1);
});

it('saves errors only as a draft, and never over a working version', async () => {
  const good = 'name: Greet\nsteps:\n  - end: Welcome\n';
  const bad = good.replace('Welcome', 'Hello ${guest}');
  expect(await apply(bad)).toMatchObject({
    results: [{ outcome: 'created', status: 'draft' }],
    problems: [{ severity: 'error', line: 3, column: 18 }],
  });
  expect((await apply(good)).results).toMatchObject([{ version: 2, status: 'active' }]);
  expect((await apply(bad)).results).toMatchObject([
    { outcome: 'refused', version: 2, status: 'active' },
  ]);
  expect((await succeed(api.get('/playbooks/Greet/versions/2'))).source).toBe(good);
});

it('renames by slug, versions a new comment, and refuses a name that is used twice', async () => {
  const [{ id }] = (await apply('{slug: tide, name: Tide, goalTemplate: Read it}')).results;
  const renamed = 'slug: tide\nname: High tide\ngoalTemplate: Read it\n';
  expect((await apply(renamed)).results).toMatchObject([{ id, name: 'High tide', version: 2 }]);
  expect((await apply(`\uFEFF${renamed.replaceAll('\n', '\r\n')}`)).results[0].outcome).toBe(
    'unchanged',
  );
  expect((await apply(`# Twice a day.\n${renamed}`)).results[0].version).toBe(3);
  expect((await apply(renamed.replace('slug: tide', 'slug: other'))).problems).toMatchObject([
    { code: 'name_taken' },
  ]);
  expect(
    await apply('goalTemplate: a\n---\ngoalTemplate: b', { fileName: 'both.yml' }),
  ).toMatchObject({
    results: [{ name: 'both', outcome: 'created' }, { outcome: 'refused' }],
    problems: [{ code: 'duplicate_definition', file: 'both.yml', line: 3 }],
  });
});

it('validates on the server, where an unknown name is an error', async () => {
  const { problems } = await succeed(api.post('/validate', { source: PLAYBOOK }));
  expect(problems).toMatchObject([{ severity: 'error', line: 8, column: 15 }]);
  expect((await succeed(api.get('/playbooks'))).total).toBe(0);
});

it('validates with no server, and points at each problem', async () => {
  write({ ...FILES, 'wide.yaml': Buffer.from('\uFEFFgoalTemplate: Grüße', 'utf16le') });
  const offline = (path: string) =>
    playbus.cli(['validate', path], { cwd: folder, env: { PLAYBUS_URL: 'not a server' } });
  expect(await offline('.')).toMatchObject({ code: 0, stdout: '4 files: no problems.\n' });
  expect(await offline('deep')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('0 errors, 1 warning'),
  });

  write({ 'slip.yaml': 'goalTemplate: Call {ownr}\nparams: [{ name: owner }]\n' });
  expect(await offline('slip.yaml')).toMatchObject({
    code: 1,
    stdout: `slip.yaml:1:21  error  undeclared_param
  1 | goalTemplate: Call {ownr}
    |                     ^^^^
  No param is called "ownr". Did you mean "owner"?

1 file: 1 error, 0 warnings.
`,
  });
  expect(await offline('missing.yaml')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('missing.yaml'),
  });
});
