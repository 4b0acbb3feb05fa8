import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stringifyJson } from '@playbus/contracts';
import { type Api, type Playbus, startPlaybus } from './harness';
import { builtBin, CHECKOUT, runCommand } from './harness/command';
import { ended, ok } from './harness/flows';

const source = `name: Book a berth
variables: { nights: { type: number }, pin: { type: text, secure: true } }
steps:
  - { ask: How many nights?, into: nights }
  - { ask: Your PIN?, into: pin }
  - { id: free, tool: query_collection, collection: berths, filter: taken = false, limit: 1 }
  - { tool: update_records, collection: berths, filter: taken = false, set: { taken: true } }
  - { id: left, tool: query_collection, collection: berths, filter: taken = false }
  - { id: price, tool: fetch, url: 'https://prices.invalid/berth' }
  - { tool: send_email, to: skipper@example.com, subject: Booked, body: '\${nights} nights' }
  - end: '{{ steps.free.berth.title }} for {{ steps.price.output.body.rate * nights }}, {{ steps.left.count }} left'
`;
const given = {
  answers: { nights: ['many', '3'], pin: 'x4711x' },
  mocks: { price: { output: { body: { rate: 14 } } } },
};

let playbus: Playbus;
let api: Api;
let folder: string;

const cli = async (...args: string[]) => runCommand(process.execPath, [await builtBin(), ...args]);

beforeAll(async () => {
  playbus = await startPlaybus();
  api = playbus.api;
  folder = mkdtempSync(join(tmpdir(), 'playbus-trials-'));
});

afterAll(async () => {
  rmSync(folder, { recursive: true, force: true });
  await playbus?.stop();
});

it('checks a text', async () => {
  const { paths, problems } = await ok(
    api.post('/check', { source: 'steps:\n  - { ask: Who?, into: who }' }),
  );
  expect(paths).toMatchObject([{ sees: [{ kind: 'question', text: 'Who?' }] }]);
  expect(problems).toMatchObject([{ code: 'silent_end', line: 2, column: 5 }]);
});

it("dry-runs on the workspace's records, and changes nothing", async () => {
  await ok(
    api.post('/entities', { profileSlug: 'berth', title: 'B4', properties: { taken: false } }),
  );
  await ok(api.post('/apply', { source }));
  for (const which of [{ source }, { playbookId: 'Book a berth' }]) {
    const run = await ok(api.post('/dry-runs', { ...which, ...given }));
    expect(run).toMatchObject({ status: 'completed', message: 'B4 for 42, 0 left' });
    expect(run.actions.map(({ verb, decision }) => `${verb} ${decision}`)).toEqual([
      'entity.update allow',
      'http.request allow',
      'email.send propose',
    ]);
    expect(JSON.stringify(run)).not.toContain('x4711x');
  }
  expect((await ok(api.get('/runs'))).total).toBe(0);
  expect((await ok(api.get('/proposals'))).total).toBe(0);
  expect((await api.post('/dry-runs', { source, mocks: { prise: {} } })).status).toBe(400);
});

it('marks a test run, and no other', async () => {
  await ok(api.post('/apply', { source: 'name: Greet\nsteps: [{ end: Hello }]' }));
  const { run } = await ok(api.post('/playbooks/Greet/run', { test: true }));
  await ok(api.post('/playbooks/Greet/run', {}));
  expect(await ok(api.get(`/runs/${run.id}`))).toMatchObject({ test: true, message: 'Hello' });
  expect((await ok(api.get('/runs'))).runs.map(({ test }) => test)).toEqual([undefined, true]);
});

it('marks the runs that a test run starts', async () => {
  await ok(api.post('/apply', { source: 'name: Host\nsteps: [{ playbook: Greet }]' }));
  const { run } = await ok(api.post('/playbooks/Host/run', { test: true }));
  await ended(api, run.id);
  const { runs } = await ok(api.get(`/runs?parentRunId=${run.id}`));
  expect(runs).toMatchObject([{ name: 'Greet', test: true }]);
});

it("judges a workspace's verb by its own risk, and mocks an agent", async () => {
  const tides = { kind: 'capability', name: 'Tides', baseUrl: 'https://tides.invalid' };
  const verbs = [{ name: 'read_tide', pathTemplate: '/now' }];
  await ok(api.post('/apply', { source: stringifyJson({ ...tides, verbs }) }));
  const wish = {
    source: `steps:
  - { id: tide, tool: capability, verbId: read_tide }
  - { id: advice, agent: analyst, instructions: 'Is {{ steps.tide.output.height }} m enough?' }
  - end: '{{ steps.advice.output.result }}'`,
    mocks: { tide: { output: { height: 3 } }, advice: { output: { result: 'Sail' } } },
  };
  expect((await ok(api.post('/dry-runs', wish))).error).toContain('is not enabled');
  expect(await playbus.cli(['capability', 'enable', 'Tides'])).toMatchObject({ code: 0 });
  expect(await ok(api.post('/dry-runs', wish))).toMatchObject({
    message: 'Sail',
    actions: [{ verb: 'agent.start', decision: 'allow' }],
    mocked: ['tide', 'advice'],
  });
  const { paths } = await ok(api.post('/check', { source: wish.source }));
  expect(paths).toMatchObject([{ status: 'completed', problems: [] }]);
});

it('passes the scenarios of the examples, which Check finds sound', async () => {
  const examples = join(CHECKOUT, 'examples');
  expect(await cli('test', examples)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(' 0 failed'),
  });
  expect((await cli('check', examples)).stdout).toContain('no problems');
});

it('shows expected against actual, from a file with a BOM, CRLF and an anchor', async () => {
  writeFileSync(join(folder, 'greet.yaml'), 'steps: [{ end: Hello }]');
  const scenario = '\uFEFF# Wrong\r\nname: &word Goodbye\r\nexpect:\r\n  message: *word\r\n';
  writeFileSync(join(folder, 'greet.test.yaml'), scenario);
  const { code, stdout } = await cli('test', folder);
  expect(code).toBe(1);
  expect(stdout).toMatch(
    /greet.test.yaml:4:\d+ +message\n +expected +"Goodbye"\n +actual +"Hello"/,
  );
  expect((await cli('validate', folder)).stdout).toBe('1 file: no problems.\n');
});
