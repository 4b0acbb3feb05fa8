import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseJson, stringifyJson } from '@playbus/contracts';
import {
  type Api,
  eventually,
  type MockModel,
  type Playbus,
  startMockModel,
  startPlaybus,
} from './harness';
import { automate, graph, ok, output } from './harness/flows';

let playbus: Playbus;
let model: MockModel;
let api: Api;
let seen = 0;

beforeAll(async () => {
  model = await startMockModel();
  playbus = await startPlaybus({ env: model.settings('openai') });
  api = playbus.api;
});

afterAll(() => Promise.all([playbus.stop(), model.stop()]));

function replies(...values: object[]) {
  seen = model.requests.length;
  model.reply(...values.map((value) => stringifyJson(value)));
}

/** The system prompt and the input of each request since `replies`. */
function prompts() {
  return model.requests.slice(seen).map(({ body }: any) => ({
    system: body.messages[0].content as string,
    input: parseJson(body.messages[1].content) as any,
  }));
}

const hire = (name: string) => `# For the front desk.
name: ${name}
variables:
  days:   {type: number}   # whole days
steps:
  - ask: For how many days?
    into: days
  - end: That is {{ days * 12 }} euros.
`;
const RAISE = { summary: 'Raised the price.', edits: [{ find: '* 12', replace: '* 15' }] };
const apply = (source: string) => ok(api.post('/apply', { source }));
const draft = (wish: object, as = api) => as.post('/copilot/draft', { instruction: 'Go', ...wish });
const save = ({ source, playbookId, automationId, version }: any, as = api) =>
  as.post('/copilot/save', { source, playbookId, automationId, version });
const keyFor = async (key: object) => {
  const scopes = ['hub-protocol.read', 'hub-protocol.write'];
  return api.withKey((await ok(api.post('/keys', { scopes, ...key }))).key);
};

describe('drafts', () => {
  it('mends a draft, checks it, and saves it only when told to', async () => {
    await ok(api.post('/entities', { type: 'bike', title: 'Red', properties: { lock: 'K-4471' } }));
    await apply('kind: template\nname: receipt\nbody: "Paid {{ sum }}"');
    const source = hire('Hire');
    const testRun = { params: {}, answers: ['2'], expect: '24 euros' };
    replies(
      { summary: 'Wrote it.', source: source.replace('days * 12', 'steps.price.total') },
      { summary: 'Wrote it.', source, testRun },
    );
    const drafted = await ok(draft({}));
    expect(drafted).toMatchObject({ name: 'Hire', source, attempts: 2, problems: [], testRun });
    expect(drafted.check.paths[0].sees[0].text).toBe('For how many days?');
    const [first, second] = prompts();
    expect(first?.system).toContain('tool: query_collection');
    expect(first?.input.workspace).toMatchObject({
      kinds: [{ name: 'bike', properties: ['lock'] }],
      templates: [{ name: 'receipt', placeholders: ['{{ sum }}'] }],
    });
    expect(stringifyJson(prompts())).not.toContain('K-4471');
    expect(second?.input.rejected.problems[0].message).toContain('price');

    expect((await api.get('/playbooks/Hire')).status).toBe(404);
    expect(await ok(save(drafted))).toMatchObject({ version: 1, status: 'active' });
    expect((await save({ source: source.replace('12', '13') })).body.code).toBe('name_taken');
  });

  it('offers nothing after three attempts with errors, or when the model declines', async () => {
    await apply(hire('Taken'));
    const broken = { summary: '', source: 'name: B\nsteps: [{ goto: nowhere }]' };
    replies(broken, { summary: '', source: hire('Taken') }, broken, { summary: 'Not used.' });
    const { status, body } = await draft({});
    expect([status, body.code, body.source]).toEqual([400, 'draft_has_errors', undefined]);
    expect(prompts()).toHaveLength(3);
    expect(prompts()[2]?.input.rejected.problems[0].code).toBe('name_taken');
    expect((await draft({})).body).toMatchObject({ code: 'copilot_declined' });
    expect((await draft({})).body).toMatchObject({ code: 'model_unavailable' });
    expect((await save(broken)).body.code).toBe('invalid_definition');
  });

  it('edits only what was asked, and never over a newer version', async () => {
    await apply(hire('Edited'));
    const careless = { summary: '', edits: [{ find: '   # whole days', replace: '' }] };
    replies(careless, RAISE);
    const drafted = await ok(draft({ playbookId: 'Edited' }));
    const source = hire('Edited').replace('* 12', '* 15');
    expect(drafted).toMatchObject({ source, version: 1 });
    expect(drafted.difference.match(/^[+-] .*/gm)).toEqual([
      '-  - end: That is {{ days * 12 }} euros.',
      '+  - end: That is {{ days * 15 }} euros.',
    ]);
    const once = api.withHeaders({ 'idempotency-key': 'edit' });
    expect((await ok(save(drafted, once))).version).toBe(2);
    expect((await ok(save(drafted, once))).version).toBe(2);
    expect((await ok(api.get('/playbooks/Edited/versions/2'))).source).toBe(source);
    expect((await save(drafted)).body.code).toBe('stale_version');
  });

  it('offers a sound draft with a warning if its flaws are not mended', async () => {
    const edits = [{ find: '# For the front desk.\n', replace: '' }];
    replies({ summary: '', edits, testRun: { params: { nights: 1 } } }, { summary: 'As it was.' });
    expect(await ok(draft({ source: hire('Loose') }))).toMatchObject({
      problems: [{ severity: 'warning', code: 'comment_removed' }],
      testRun: null,
    });
    expect(prompts()[1]?.input.rejected.problems[1].message).toContain('nights');
  });

  it('renames in place, keeps a pause, and makes a proposal of an agent’s save', async () => {
    const [{ id }] = (await apply(`status: active\n${hire('Old')}`)).results;
    await ok(api.post(`/playbooks/${id}/pause`));
    replies({ summary: '', edits: [{ find: 'name: Old', replace: 'name: New' }] }, RAISE);
    const renamed = await ok(save(await ok(draft({ playbookId: id }))));
    expect(renamed).toMatchObject({ id, name: 'New', status: 'paused', version: 2 });
    const agent = await keyFor({ kind: 'agent' });
    const { status, body } = await save(await ok(draft({ playbookId: id }, agent)), agent);
    expect([status, body.status]).toEqual([202, 'proposed']);
    await ok(api.post(`/proposals/${body.proposalId}/approve`));
    const { source } = await eventually(() => ok(api.get(`/playbooks/${id}/versions/3`)));
    expect(source).toBe(`status: paused\n${hire('New').replace('* 12', '* 15')}`);
  });

  it('lets one of two saves of a version through', async () => {
    const [{ id }] = (await apply(hire('Raced'))).results;
    const sources = ['13', '14'].map((price) => hire('Raced').replace('12', price));
    const answers = await Promise.all(
      sources.map((source) => save({ source, playbookId: id, version: 1 })),
    );
    expect(answers.map(({ body }) => body.code ?? body.version).sort()).toEqual([
      2,
      'stale_version',
    ]);
  });

  it('edits an automation that is a graph, and leaves it as active as it was', async () => {
    const flow = graph([output('tell', 'notification', { body: 'Oil the chains' })]);
    const { id, name } = await automate(api, flow);
    replies({ summary: 'Tyres.', edits: [{ find: 'Oil the chains', replace: 'Pump the tyres' }] });
    const { stdout } = await playbus.cli(['copilot', 'tyres', '--edit', name, '--yes']);
    expect(stdout).toContain('as version 2. It is active.');
    expect(prompts()[0]?.system).toContain('sourceHandle');
    expect((await api.get(`/automations/${id}`)).text).toContain('Pump the tyres');
  });

  it("drafts, saves and chats under the console's cookie, and only from the console", async () => {
    const visitor = api.withKey(undefined).withHeaders({ 'x-playbus-console': '1' });
    const token = new URL((await ok(api.post('/users/operator/sign-in-link'))).url).hash.slice(1);
    const { headers } = await visitor.post('/sign-in/link', { token });
    const person = visitor.withHeaders({ cookie: headers.getSetCookie()[0].split(';')[0] });
    replies({ summary: '', source: hire('Signed in') });
    const drafted = await ok(draft({}, person));
    const elsewhere = person.withHeaders({ 'x-playbus-console': '' });
    expect((await save(drafted, elsewhere)).body.code).toBe('not_from_console');
    const { id } = await ok(save(drafted, person));
    const { question } = await ok(person.post('/copilot/chat', { playbookId: id }));
    expect(question.text).toBe('For how many days?');
  });

  it('asks before saving in the terminal, and edits a file in place', async () => {
    const reply = { summary: 'Wrote it.', source: hire('Typed') };
    replies(reply, reply, RAISE, RAISE);
    const declined = await playbus.cli(['copilot', 'bike hire'], { input: 'no\n' });
    expect(declined.stdout).toMatch(/name: Typed[^]*1 path[^]*Nothing was saved/);
    const agreed = await playbus.cli(['copilot', 'bike hire'], { input: 'yes\n' });
    expect(agreed.stdout).toContain('Saved "Typed" as version 1');
    const edited = await playbus.cli(['copilot', '15 a day', '--edit', 'Typed', '--yes']);
    expect(edited.stdout).toMatch(/\+ {2}- end: .*15[^]*version 2/);

    const file = join(playbus.folder, 'hire.yaml');
    const text = `\uFEFF${hire('').replace('name: \n', '').replaceAll('\n', '\r\n')}`;
    writeFileSync(file, text);
    expect((await playbus.cli(['copilot', '15 a day', '--edit', file, '--yes'])).stderr).toBe('');
    expect(readFileSync(file, 'utf8')).toBe(text.replace('* 12', '* 15'));
  });
});

describe('chat', () => {
  const LOCKER = `name: Open a locker
variables:
  locker: { type: number }
  email: { type: email }
  pin: { type: any, secure: true }
steps:
  - { ask: Which locker?, into: locker }
  - say: Locker \${locker}, then.
  - { ask: Your  *email*?, into: email }
  - { ask: Your PIN?, into: pin }
  - end: "Open: https://example.com/l?n=\${locker}&a=b"
`;
  const START = { action: 'run', playbook: 'Open a locker', params: { locker: '41', pin: '0000' } };
  const chat = (wish: object, as = api) => ok(as.post('/copilot/chat', wish));

  beforeAll(() => apply(LOCKER));

  it('starts a playbook as the caller, and keeps its answers from the model', async () => {
    const user = await ok(
      api.post('/users', { handle: 'ida', email: 'ida@example.com', role: 'member' }),
    );
    const ida = await keyFor({ kind: 'person', userId: user.id });
    replies(START, { action: 'reply', text: 'Any time.' });
    let turn = await chat({ message: 'Open locker 41' }, ida);
    expect(turn.lines.slice(1)).toEqual([
      { kind: 'say', text: 'Locker 41, then.' },
      { kind: 'question', text: 'Your  *email*?' },
    ]);
    expect(turn.question.userId).toBe(user.id);
    expect((await chat({ state: turn.state }, ida)).lines).toEqual([]);
    turn = await chat({ state: turn.state, message: 'none' }, ida);
    expect(turn.lines.map(({ kind }: any) => kind)).toEqual(['problem', 'question']);
    turn = await chat({ state: turn.state, message: 'ida@example.com' }, ida);
    expect(turn.question).toMatchObject({ text: 'Your PIN?', secure: true });
    turn = await chat({ state: turn.state, message: 'zq-7731' }, ida);
    expect(turn.lines).toEqual([{ kind: 'end', text: 'Open: https://example.com/l?n=41&a=b' }]);
    turn = await chat({ state: turn.state, message: 'Thanks' }, ida);
    expect(turn.lines).toEqual([{ kind: 'reply', text: 'Any time.' }]);

    expect(prompts()).toHaveLength(2);
    expect(prompts()[1]?.input.history[0].text).toBe('Open locker 41');
    expect(stringifyJson([prompts(), turn]) + playbus.logs()).not.toContain('zq-7731');
    expect((await draft({}, ida)).body.code).toBe('missing_role');
  });

  it('keeps from the model an answer that comes too early or too late', async () => {
    replies();
    const { state, run } = await chat({ playbookId: 'Open a locker' });
    const early = await chat({ state: { ...state, asked: undefined }, message: 'zq-7731' });
    expect(early.question.text).toBe('Which locker?');
    await ok(api.post(`/runs/${run.id}/cancel`));
    const late = await chat({ state, message: 'zq-7731' });
    expect(late).toMatchObject({ run: { status: 'cancelled' }, state: { history: [] } });
    expect(prompts()).toEqual([]);
  });

  it("relays a child run's questions, and says why a launch was refused", async () => {
    await apply('name: Visit\nsteps: [{ playbook: Rent }, { end: Bye. }]');
    await apply(hire('Rent'));
    const { state, question } = await chat({ playbookId: 'Visit' });
    expect(question.text).toBe('For how many days?');
    let turn = await chat({ state, message: '2' });
    const lines = [...turn.lines];
    while (turn.state.run) lines.push(...(turn = await chat({ state: turn.state })).lines);
    expect(lines.map(({ text }) => text)).toEqual(['That is 24 euros.', 'Bye.']);

    replies({ ...START, params: { locker: 'the blue one' } });
    const refused = await chat({ message: 'Open the blue locker' });
    expect(refused.lines).toEqual([{ kind: 'problem', text: expect.stringContaining('locker') }]);
  });

  it('edits an automation, and knows of playbooks that are not active', async () => {
    await apply(`status: draft\n${hire('Unfinished')}`);
    const flow = graph([output('tell', 'notification', { body: 'Wipe the saddles' })]);
    const { id, name } = await automate(api, flow);
    const edits = [{ find: 'saddles', replace: 'bells' }];
    replies({ action: 'draft', automation: name }, { summary: 'Bells.', edits });
    const turn = await chat({ message: 'Make it the bells' });
    expect(prompts()[0]?.input.automations).toContain(name);
    expect(prompts()[0]?.input.inactivePlaybooks).toContain('Unfinished');
    await ok(save(turn.draft));
    expect((await api.get(`/automations/${id}`)).text).toContain('Wipe the bells');
  });

  it('chats in the terminal, and drafts from there', async () => {
    const wish = { action: 'draft', text: 'Bike hire' };
    replies(START, wish, { summary: 'Wrote it.', source: hire('Chatted') });
    const input = 'Open locker 41\nida@example.com\nzq-7731\nWrite one\nyes\n';
    const { stdout, code } = await playbus.cli(['copilot', '--trust-input'], { input });
    expect(stdout).toMatch(/Your PIN\?\n> •+\nOpen: https:[^]*Saved "Chatted"/);
    expect(code).toBe(0);
  });

  it.each([
    ['an answer is refused', START, 'nobody\n'],
    ['no run starts', { action: 'reply', text: 'Which locker?' }, ''],
  ])('keeps a piped PIN to itself when %s', async (_when, reply, lines) => {
    replies(reply);
    const input = `Open locker 41\n${lines}zq-7731\n`;
    const { stdout, stderr, code } = await playbus.cli(['copilot'], { input });
    expect([code, stderr]).toEqual([1, expect.stringContaining('no later line')]);
    expect(stdout).not.toContain('zq-7731');
    expect(prompts()).toHaveLength(1);
  });
});

it('says which settings to set when there is no model', async () => {
  await playbus.restart({ env: { PLAYBUS_MODEL: '' } });
  const { code, stderr } = await playbus.cli(['copilot', 'anything']);
  expect(code).toBe(1);
  expect(stderr).toMatch(/PLAYBUS_MODEL .*PLAYBUS_MODEL_KEY.*PLAYBUS_MODEL_URL/);
  expect((await api.post('/copilot/chat', { message: 'Hello' })).body.code).toBe('no_model');
});
