import { createHmac } from 'node:crypto';
import type { Page } from 'playwright-core';
import { eventually, type MockServer, type Playbus, startMockServer } from './harness';
import { accessibilityFaults, type ConsoleBrowser, startConsole, stopAll } from './harness/browser';
import { actOn, answer, button, choose, field, heading, MARKUP, row } from './harness/console-page';

let playbus: Playbus;
let browser: ConsoleBrowser;
let receiver: MockServer;
const read = async (path: string) => (await playbus.api.get(path)).body;
const places = (page: Page) => page.getByRole('navigation', { name: 'Settings' }).getByRole('link');
const shown = (page: Page) => page.getByRole('dialog').locator('code');
async function visit(page: Page, name: string) {
  await places(page).getByText(name, { exact: true }).click();
  await heading(page, name);
}

beforeAll(async () => {
  receiver = await startMockServer();
  [playbus, browser] = await startConsole();
  await playbus.api.post('/users', { handle: 'dov', role: 'developer', email: 'dov@example.com' });
});
afterEach(() => browser.closePages());
afterAll(() => stopAll(browser, playbus, receiver));

it('manages users, keys, secrets and policy', async () => {
  const page = await browser.open(playbus, '/settings/users');
  await row(page, 'dov').waitFor();
  await page.keyboard.press('n');
  await field(page, 'Handle').fill('ilse');
  await field(page, 'Email').fill('ilse@example.com');
  await page.keyboard.press('Enter');
  await actOn(page, 'ilse', 'Make a sign-in link');
  await answer(page, 'Make the link');
  expect(await shown(page).innerText()).toContain('/sign-in#');
  await answer(page, 'Done');

  await visit(page, 'API keys');
  await button(page, 'New key').click();
  await field(page, 'Name').fill(MARKUP);
  expect(await accessibilityFaults(page)).toEqual([]);
  await answer(page, 'Create');
  const key = await shown(page).innerText();
  const status = async () =>
    (await fetch(`${playbus.url}/api/hub/me`, { headers: { authorization: `Bearer ${key}` } }))
      .status;
  expect(await status()).toBe(200);
  await answer(page, 'Done');
  await actOn(page, MARKUP, 'Revoke');
  expect(await page.content()).not.toContain(key);
  await answer(page, 'Revoke');
  await eventually(async () => (await status()) === 401);

  await visit(page, 'Secrets');
  await button(page, 'New secret').click();
  await field(page, 'Name').fill('tides');
  await field(page, 'Value').fill('low-water-mark');
  await field(page, 'Hosts').fill('api.tides.example');
  await answer(page, 'Save');
  await row(page, 'api.tides.example').waitFor();
  expect(await page.content()).not.toContain('low-water-mark');

  await visit(page, 'Policy');
  await button(page, 'New rule').click();
  await choose(page, 'Action', 'email.send');
  await choose(page, 'What happens', 'Allow, with undo');
  await field(page, 'Seconds to undo').fill('600');
  await answer(page, 'Save the rule');
  await row(page, 'Within 600 s').waitFor();
  expect((await read('/policy/rules')).rules).toMatchObject([
    { verb: 'email.send', tier: 'auto_with_undo', definitionId: null },
  ]);
});

it('graduates an action that people keep approving', async () => {
  const { api } = playbus;
  await api.post('/playbooks', {
    name: 'Chores',
    steps: [{ tool: 'create_task', title: 'Sweep' }],
  });
  await api.post('/policy/rules', { verb: 'entity.create', tier: 'draft_and_approve' });
  await Promise.all(Array.from({ length: 10 }, () => api.post('/playbooks/Chores/run')));
  await eventually(async () => (await read('/proposals')).total === 10);
  await api.post('/proposals/approve', {
    ids: (await read('/proposals')).proposals.map(({ id }) => id),
  });
  const page = await browser.open(playbus, '/settings/graduation');
  await button(page, 'Graduate').click();
  await answer(page, 'Save the rule');
  await row(page, 'Chores').getByText('Allow, with undo').waitFor();
  expect((await read('/policy/rules')).rules[0]).toMatchObject({
    verb: 'entity.create',
    definitionId: (await read('/playbooks/Chores')).id,
  });
});

it('gives a developer the library, and nothing that is for admins', async () => {
  const agent = {
    name: 'Clerk',
    type: 'analyst',
    system_prompt_extension: 'Be brief.',
    tool_names: [],
  };
  await playbus.api.post('/agents', agent);
  const page = await browser.open(playbus, '/settings/keys', { user: 'dov', colorScheme: 'dark' });
  await page.getByText('This page is for admins').waitFor();
  expect(await places(page).allInnerTexts()).not.toContain('Secrets');

  await visit(page, 'Capabilities');
  await button(page.getByRole('group', { name: 'github' }), 'Install').click();
  await answer(page, 'Install');
  await button(page, 'Enable all').click();
  await answer(page, 'Enable');
  await page
    .getByRole('switch', { name: 'Enable github_open_issue', checked: true })
    .press('Space');
  await button(page, 'Enable all').waitFor();
  expect((await read('/capabilities/github/verbs')).verbs.map((verb) => verb.enabled)).toEqual([
    true,
    false,
  ]);
  expect(await accessibilityFaults(page)).toEqual([]);
  await button(page, 'Edit').click();
  const yaml = field(page, 'YAML');
  await yaml.fill((await yaml.inputValue()).replace('Read one issue', 'Read an issue'));
  await answer(page, 'Save');
  await row(page, 'Read an issue').getByRole('switch', { checked: false }).waitFor();

  await visit(page, 'Agents');
  await actOn(page, 'Clerk', 'Edit');
  await field(page, 'Prompt').fill('Be kind.');
  await answer(page, 'Save');
  await page.getByRole('link', { name: 'Clerk' }).click();
  await page.getByText('Be kind.').waitFor();
  expect(await read('/agents/Clerk')).toMatchObject({
    ...agent,
    system_prompt_extension: 'Be kind.',
  });
  await button(page, 'Restore').click();
  await answer(page, 'Restore');
  await page.getByText('Be brief.').waitFor();

  await visit(page, 'Constants');
  await button(page, 'New set of constants').click();
  await field(page, 'Name').fill('Rates');
  await answer(page, 'Add a row');
  await page.keyboard.type('nightly');
  await field(page, 'Type of nightly').selectOption('number');
  await field(page, 'Value of nightly').fill('14');
  await answer(page, 'Create');
  await heading(page, 'Rates');
  expect((await read('/constants/Rates')).values).toEqual({ nightly: 14 });
});

it('shows what came to a source, and what went to a webhook', async () => {
  const page = await browser.open(playbus, '/settings/sources');
  await button(page, 'New source').click();
  await field(page, 'Name').fill('depot');
  await answer(page, 'Create');
  await shown(page).first().waitFor();
  const [url, secret] = await shown(page).allInnerTexts();
  await answer(page, 'Done');
  const body = '{"event":"stock.low"}';
  for (const key of ['another', secret!]) {
    const signature = createHmac('sha256', key).update(body).digest('hex');
    await fetch(url!, { method: 'POST', body, headers: { 'x-synap-signature': signature } });
  }
  await page.getByRole('link', { name: 'depot' }).click();
  await row(page, 'Refused').waitFor();
  await row(page, 'stock.low').getByText('Accepted').waitFor();

  await visit(page, 'Outgoing webhooks');
  await button(page, 'New webhook').click();
  await field(page, 'URL').fill(`${receiver.url}/hook`);
  await field(page, 'Events').fill('stock.*');
  await answer(page, 'Create');
  await answer(page, 'Done');
  await playbus.api.post('/events', { type: 'stock.counted' });
  await row(page, 'stock.*').getByRole('link').click();
  await row(page, 'stock.counted').getByText('Delivered').waitFor();
});
