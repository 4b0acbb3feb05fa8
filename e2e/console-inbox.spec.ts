import type { Page } from 'playwright-core';
import { eventually, type Playbus } from './harness';
import {
  accessibilityFaults,
  type ConsoleBrowser,
  PHONE,
  startConsole,
  stopAll,
} from './harness/browser';
import { applySteps, ended, launch, ok, runIn } from './harness/flows';

const MARKUP = '<img src=x onerror=alert(1)>';

let playbus: Playbus;
let browser: ConsoleBrowser;

beforeAll(async () => {
  [playbus, browser] = await startConsole();
  await ok(playbus.api.post('/users', { handle: 'mia', role: 'member', email: 'mia@example.com' }));
});
afterEach(() => browser.closePages());
afterAll(() => stopAll(browser, playbus));

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const heading = (page: Page, name: string) => page.getByRole('heading', { name }).waitFor();
const read = (path: string) => ok(playbus.api.get(path));
const start = async (...steps: Record<string, unknown>[]) =>
  launch(playbus.api, await applySteps(playbus.api, steps));

it('edits, rejects and approves drafts in bulk as they arrive, with markup as text', async () => {
  const page = await browser.open(playbus, '/inbox');
  await page.getByText('Nothing waits for approval').waitFor();
  const runId = await start(
    ...['ana', 'ben', 'cas', 'dee'].map((name) => ({
      tool: 'draft_for_approval',
      underlying: 'send_email',
      recipient: `${name}@example.com`,
      reasoning: `The bike of ${name} is late.`,
      payload: { subject: 'Your bike', body: `<p>${MARKUP}</p>` },
    })),
  );
  await ended(playbus.api, runId);
  await page.getByRole('link', { name: /Email dee@/ }).click();
  await page.getByText('The bike of dee is late.').waitFor();
  await page.getByText(`<p>${MARKUP}</p>`, { exact: true }).waitFor();
  expect(await page.locator('main img').count()).toBe(0);
  expect(await accessibilityFaults(page)).toEqual([]);

  await page.keyboard.press('e');
  await page.getByLabel('To', { exact: true }).fill('nobody');
  await page.getByLabel('Body').fill('Keep it until Friday.');
  await button(page, 'Approve as edited').click();
  await page.getByRole('dialog').getByText('Expected an email address').waitFor();
  await page.getByLabel('To', { exact: true }).fill('dee@example.org');
  await button(page, 'Approve as edited').click();

  await heading(page, 'Email cas@example.com');
  await page.keyboard.press('r');
  await page.getByLabel('Note').fill('It came back today.');
  await page.keyboard.press('Control+Enter');
  await heading(page, 'Email ben@example.com');
  await page.getByRole('link', { name: /Email cas@/ }).waitFor({ state: 'detached' });
  await page.getByLabel('Select all on this page').check();
  await button(page, 'Approve 2').click();
  await button(page, 'Approve all').click();
  await page.getByText('Nothing waits for approval').waitFor();

  const { proposals } = await read(`/proposals?status=all&runId=${runId}`);
  // With no mail server, an approved send fails later.
  const approved = { status: expect.stringMatching(/^approv/) };
  expect(proposals).toMatchObject([
    approved,
    { status: 'rejected', note: 'It came back today.' },
    approved,
    approved,
  ]);
  expect(proposals[0].action.args).toEqual({
    to: ['dee@example.org'],
    subject: 'Your bike',
    body: 'Keep it until Friday.',
  });
});

it("shows a change's difference on a phone, approves it, and undoes it", async () => {
  const { id } = await ok(
    playbus.api.post('/entities', { profileSlug: 'bike', title: MARKUP, properties: { gears: 7 } }),
  );
  const proposal = await ok(
    playbus.api.post('/proposals', {
      targetType: 'entity',
      proposalType: 'update',
      targetId: id,
      data: { properties: { gears: 21 } },
    }),
  );
  const page = await browser.open(playbus, `/inbox/${proposal.id}`, {
    ...PHONE,
    colorScheme: 'dark',
  });
  await heading(page, `Update bike "${MARKUP}"`);
  await page.getByText('7 → 21').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await button(page, 'Approve').tap();
  await button(page, 'Undo').waitFor();
  expect((await read(`/entities/${id}`)).properties).toEqual({ gears: 21 });
  await button(page, 'Undo').tap();
  await page.getByText('and then undone').waitFor();
  expect((await read(`/entities/${id}`)).properties).toEqual({ gears: 7 });
  await page.goto('/inbox/log?outcome=undone');
  await page.getByRole('link', { name: 'Update record' }).tap();
  await page.getByRole('dialog').getByText('Undone by').waitFor();
});

it("shows an agent's plan at a gate, and lets a person do the work that then waits", async () => {
  const runId = await start(
    { approve: 'May the agent tidy up?' },
    {
      agent: 'executor',
      instructions: 'File the repairs.',
      allowed_tools: ['create_task'],
      call_budget: 4,
    },
  );
  await runIn(playbus.api, runId, 'waiting_for_approval');
  const page = await browser.open(playbus, '/inbox');
  await page.getByText('4 calls without further approval').waitFor();
  await page.getByText('create_task', { exact: true }).waitFor();
  await page.keyboard.press('a');
  await page.getByRole('link', { name: 'Agent work' }).click();
  await button(page, 'Take it').click();
  await page.getByLabel('Your report').fill('All are filed.');
  await button(page, 'Send as the result').click();
  await page.getByText('No work waits').waitFor();
  expect((await ended(playbus.api, runId)).steps.at(-1).output.result).toBe('All are filed.');
});

it('lets a member answer their question and read their notifications, and see no more', async () => {
  await runIn(playbus.api, await start({ approve: 'Not for members' }), 'waiting_for_approval');
  const runId = await start({
    id: 'shift',
    tool: 'ask_human',
    user_id: 'mia',
    question: 'Which shift?',
    options: ['Early', 'Late'],
  });
  const page = await browser.open(playbus, '/inbox', { user: 'mia' });
  await page.getByText('Nothing waits for approval').waitFor();
  await page.getByRole('link', { name: 'Questions' }).click();
  await button(page, 'Late').click();
  await page.getByText('No questions for you').waitFor();
  expect((await ended(playbus.api, runId)).steps[0].output.answer).toBe('Late');

  await page.getByRole('link', { name: 'Notifications' }).click();
  await page.getByText('New', { exact: true }).waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await button(page, 'Mark all as read').click();
  await eventually(async () => (await page.getByText('New', { exact: true }).count()) === 0);

  await page.goto(`/runs/${runId}`);
  await page.locator('[data-step=shift][data-status=completed]').waitFor();
  await page.getByRole('tab', { name: 'Run' }).click();
  await page.getByRole('tabpanel').getByText('operator', { exact: true }).waitFor();
  const { users } = await (await page.request.get('/api/hub/users/handles')).json();
  expect(users).toEqual(['mia', 'operator'].map((handle) => ({ id: expect.any(String), handle })));
});

it("shows what an agent's text or file would change", async () => {
  const source = 'name: Oil chains\ndescription: Never on Sundays\nsteps: [{ end: Done }]\n';
  const { id } = await ok(playbus.api.post('/playbooks', { source }));
  const scopes = ['hub-protocol.write'];
  const agent = playbus.api.withKey(
    (await ok(playbus.api.post('/keys', { kind: 'agent', scopes }))).key,
  );
  const change = { source: source.replace(/description.*\n/, '') };
  const { proposalId } = await ok(agent.patch(`/playbooks/${id}`, change));
  const page = await browser.open(playbus, `/inbox/${proposalId}`);
  await page.getByText('Oil chains, version 1').waitFor();
  expect(await page.getByRole('main').innerText()).toContain('Never on Sundays');
  await heading(page, 'Update playbook "Oil chains"');

  const template = (body: string) => ({ source: `kind: template\nname: ready\nbody: ${body}\n` });
  await ok(playbus.api.post('/apply', template('Come today.')));
  await page.goto(`/inbox/${(await ok(agent.post('/apply', template('Come soon.')))).proposalId}`);
  await page.locator('del').getByText('Come today.').waitFor();
  await page.locator('ins').getByText('Come soon.').waitFor();
});
