import { stringifyJson } from '@playbus/contracts';
import { type MockModel, type Playbus, startMockModel } from './harness';
import { accessibilityFaults, type ConsoleBrowser, startConsole, stopAll } from './harness/browser';
import { EditorPage } from './harness/editor-page';
import { ok } from './harness/flows';

let playbus: Playbus;
let browser: ConsoleBrowser;
let model: MockModel;

beforeAll(async () => {
  model = await startMockModel();
  [playbus, browser] = await startConsole({ env: model.settings('openai') });
});
afterEach(() => browser.closePages());
afterAll(() => stopAll(browser, playbus, model));

const hire = (name: string) => `# For the front desk.
name:   ${name}
variables:
    days: {type: number}   # whole days

steps:
    # Always first.
    -   ask: 'For how many days?'
        into: days
    -   end: That is {{ days * 12 }} euros.
`;

async function open(source: string) {
  const [{ id, kind }] = (await ok(playbus.api.post('/apply', { source }))).results;
  return new EditorPage(await browser.open(playbus, `/${kind}s/${id}`));
}

async function stored({ id }: EditorPage) {
  const { version, status } = await ok(playbus.api.get(`/playbooks/${id}`));
  const { source } = await ok(playbus.api.get(`/playbooks/${id}/versions/${version}`));
  return { version, status, source };
}

it('builds a playbook with an If and a gate, each view showing the edits of the others', async () => {
  const page = await browser.open(playbus, '/playbooks');
  const editor = new EditorPage(page);
  await editor.create('Refund');

  await editor.drop('Ask', 'at the end');
  await editor.fill('Question', 'How much?');
  await editor.fill('Into', 'amount');
  await editor.button('Declare amount').click();
  await editor.add('If', 'at the end');
  await editor.step('if').getByText('The step needs "expression".').first().waitFor();
  await page.keyboard.type('amo');
  await page.getByRole('option', { name: /^amount/ }).click();
  await page.keyboard.type(' > 100');
  await editor.open('Variables');
  await editor.field('Type').click();
  await page.getByRole('option', { name: 'number' }).click();
  expect(await accessibilityFaults(page)).toEqual([]);

  await editor.show('Graph');
  await editor.step('if').getByText('amount > 100').waitFor();
  await editor.drop('Approval gate', 'to Then of if');
  await editor.fill('Message', 'Refund {{ amount }}?');
  expect(await accessibilityFaults(page)).toEqual([]);
  const built = await editor.yaml();
  expect(built).toContain(`  - id: if
    if: amount > 100
    then:
      - id: approve
        approve: Refund {{ amount }}?
`);

  await editor.setYaml(`${built}  - end: Paid {{ amuont.x | }}\n`);
  await page.locator('.cm-lintRange-error').first().waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await editor.setYaml(`${built}  - end: Paid.\n`);
  await editor.show('Graph');
  await editor.step('end').getByText('Paid.').waitFor();
  await editor.show('Sequence');
  await editor.step('end').getByText('Paid.').waitFor();
  await page.getByRole('group', { name: 'Then of if' }).getByText('Refund {{ amount }}?').waitFor();

  await editor.save();
  expect(await stored(editor)).toEqual({
    version: 2,
    status: 'draft',
    source: `${built}  - end: Paid.\n`,
  });
  await editor.activate();
  await editor.open('Test');
  await editor.panel.getByText('Real test', { exact: true }).click();
  await editor.button('Start real test').click();
  await editor.button('Run for real').click();
  await editor.fill('Your answer', '250');
  await editor.button('Answer').click();
  await editor.panel.getByText('Waiting for approval').waitFor();
});

it('changes nothing by opening and saving, and only what is edited otherwise', async () => {
  const source = hire('Hire');
  const editor = await open(source);
  await editor.step('ask').click();
  await editor.show('Graph');
  await editor.step('end').click();
  expect(await editor.yaml()).toBe(source);
  await editor.button('Save').click();
  await editor.page.getByText('Nothing has changed.').waitFor();
  expect(await stored(editor)).toMatchObject({ version: 1, source });

  await editor.show('Sequence');
  await editor.drag(editor.step('end'), editor.button('Add a step before ask'));
  expect(await editor.yaml()).toMatch(/euros\.\n +# Always first/);
  await editor.page.keyboard.press('ControlOrMeta+z');
  await editor.show('Sequence');
  await editor.step('ask').click();
  await editor.fill('Question', 'How long?');
  await editor.open('Details');
  await editor.fill('Name', 'Bike hire');
  await editor.save();
  const expected = source.replace('For how many days?', 'How long?').replace('Hire', 'Bike hire');
  expect((await stored(editor)).source).toBe(expected);

  await editor.open('Versions');
  await editor.panel.getByRole('button', { name: 'Version 1' }).click();
  await editor.button('Restore this version').click();
  await editor.button('Restore').click();
  await editor.page.getByRole('heading', { name: 'Hire', exact: true }).waitFor();
  expect(await editor.yaml()).toBe(source);
});

it('keeps unsaved edits from a newer version, from leaving, and through a simulation', async () => {
  const editor = await open(hire('Tandem'));
  const { page } = editor;
  await editor.step('ask').click();
  await editor.fill('Question', 'Until when?');
  await page.getByRole('main').getByRole('link', { name: 'Playbooks' }).click();
  await editor.button('Cancel').click();

  await editor.button('Simulate').click();
  await page.waitForURL(/\/simulations\/./);
  await page.goBack();
  await editor.step('ask').getByText('Until when?').waitFor();

  await ok(playbus.api.post('/apply', { source: hire('Tandem').replace('12', '20') }));
  await editor.button('Compare and choose').waitFor();
  await Promise.all([
    page.waitForResponse((answer) => answer.status() === 409),
    editor.button('Save').click(),
  ]);
  expect((await stored(editor)).version).toBe(2);
  await editor.button('Compare and choose').click();
  await editor.button('Keep mine').click();
  await editor.save();
  expect(await stored(editor)).toMatchObject({
    version: 3,
    source: expect.stringContaining('Until when?'),
  });
});

it("previews the copilot's change, and checks and dry-runs it before it is saved", async () => {
  const editor = await open(hire('Scooter'));
  model.reply(
    stringifyJson({ summary: 'Raised the price.', edits: [{ find: '* 12', replace: '* 15' }] }),
  );
  await editor.open('Copilot');
  await editor.panel.getByLabel('What should change?').fill('Charge 15 a day');
  await editor.button('Draft the change').click();
  await editor.panel.locator('ins').getByText('days * 15').waitFor();
  expect(await editor.yaml()).toBe(hire('Scooter'));
  await editor.button('Accept').click();

  await editor.open('Check');
  await editor.button('Check every path').click();
  await editor.panel.getByText('1 path, no problems').waitFor();
  await editor.open('Test');
  await editor.button('Start dry run').click();
  await editor.fill('Your answer', '2');
  await editor.button('Answer').click();
  await editor.panel.getByText('That is 30 euros.').waitFor();
  expect((await stored(editor)).version).toBe(1);
});

it('edits a graph of 200 steps, and sends the Sequence tab there once an arrow leads back', async () => {
  const ids = Array.from({ length: 200 }, (_, index) => `n${index}`);
  const flowDefinition = {
    nodes: ids.map((id) => ({ id, type: 'say', data: { message: `Step ${id}` } })),
    edges: ids.slice(1).map((target, index) => ({ source: ids[index], target })),
  };
  const editor = await open(stringifyJson({ name: 'Long', flowDefinition }, 2));
  const { page } = editor;
  await editor.step('n199').click();
  await editor.show('Graph');
  await editor.fill('Message', 'The last');
  await editor.step('n199').getByText('The last').waitFor();
  // What keeps it quick: only the steps in view are in the page.
  expect(await page.locator('[data-step]').count()).toBeLessThan(20);

  await editor.drag(page.locator('[data-id="step-n198"] .source'), editor.step('n197'));
  await editor.show('Sequence');
  await page.getByText('This flow needs Graph view').waitFor();
  await editor.save();
  const saved = await ok(playbus.api.get('/automations/Long'));
  expect(saved.flowDefinition.edges.at(-1)).toEqual({ source: 'n198', target: 'n197' });
});
