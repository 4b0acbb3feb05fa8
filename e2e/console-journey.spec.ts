import { DAY_MS, stringifyJson } from '@playbus/contracts';
import { eventually, type Playbus } from './harness';
import { type ConsoleBrowser, startConsole, stopAll } from './harness/browser';
import { answer, button, heading, row } from './harness/console-page';
import { EditorPage } from './harness/editor-page';
import { ok } from './harness/flows';

const TYPE = 'refund.requested';

// One long test, which takes over a minute on a busy machine.
jest.setTimeout(300_000);

let playbus: Playbus;
let browser: ConsoleBrowser;

beforeAll(async () => {
  [playbus, browser] = await startConsole();
  await ok(
    playbus.api.post('/users', { handle: 'dov', role: 'developer', email: 'dov@a.example' }),
  );
  const past = [40, 250, 90, 600, 15].map((amount, index) =>
    stringifyJson({
      time: new Date(Date.now() - (9 - index) * DAY_MS).toISOString(),
      type: TYPE,
      data: { amount, parts: 1 },
    }),
  );
  const headers = { 'content-type': 'application/x-ndjson' };
  await ok(playbus.api.raw('POST', '/import', past.join('\n'), headers));
});
afterEach(() => browser.closePages());
afterAll(() => stopAll(browser, playbus));

it('takes a developer from an empty playbook to a run that is approved, fails, and is mended', async () => {
  const page = await browser.open(playbus, '/playbooks', { user: 'dov' });
  const editor = new EditorPage(page);
  const lit = (id: string, status: string) =>
    page.locator(`[data-step=${id}][data-status=${status}]`).waitFor();
  const figure = (name: string) => page.getByRole('group', { name, exact: true }).innerText();

  // Build it.
  await editor.create('Refund');
  await editor.open('Trigger');
  await editor.field('Type').click();
  await page.getByRole('option', { name: 'Event', exact: true }).click();
  await editor.fill('Event', TYPE);
  await editor.drop('If', 'at the end');
  await editor.fill('Expression', 'trigger.payload.data.amount > 100');
  await editor.drop('Approval gate', 'to Then of if');
  await editor.fill('Message', 'Refund {{ trigger.payload.data.amount }} euros?');
  await editor.add('Say', 'at the end');
  await editor.fill(
    'Message',
    'Paid {{ trigger.payload.data.amount / trigger.payload.data.parts }}.',
  );
  await editor.save();

  // Simulate it, and activate it from the report.
  await editor.button('Simulate').click();
  await button(page, 'Simulate again').waitFor();
  expect(await figure('Fires')).toMatch(/^Fires\s+5\s/);
  expect(await figure('All approvals')).toMatch(/^All approvals\s+2\s/);
  await button(page, 'Activate').click();
  await answer(page, 'Activate');
  await eventually(
    async () => (await ok(playbus.api.get('/playbooks/Refund'))).status === 'active',
  );

  // Watch a run come in, and stop at the gate.
  await page.getByRole('link', { name: 'Control Room' }).click();
  await heading(page, 'Control Room');
  await ok(playbus.api.post('/events', { type: TYPE, data: { amount: 300, parts: 0 } }));
  await row(page, 'Refund').getByRole('link').click();
  await lit('approve', 'waiting');
  const runId = new URL(page.url()).pathname.split('/').at(-1);

  // Approve it in another tab, and see this one follow.
  const proposal = await page
    .getByRole('link', { name: 'Decide in the inbox' })
    .getAttribute('href');
  const inbox = await page.context().newPage();
  await inbox.goto(proposal as string);
  await inbox.getByRole('heading', { name: 'Refund 300 euros?' }).waitFor();
  await button(inbox, 'Approve').click();
  await lit('say', 'failed');
  await inbox.close();
  await page.getByRole('status').getByText(/zero/).waitFor();

  // Mend the step, and retry.
  await page.getByRole('link', { name: 'Open in the editor' }).click();
  await editor.button('Save').waitFor();
  await editor.step('say').click();
  await editor.fill('Message', 'Paid {{ trigger.payload.data.amount }}.');
  await editor.save();
  await page.goBack();
  await button(page, 'Retry').click();
  await lit('say', 'completed');
  await page.getByRole('status').getByText('Paid 300.').waitFor();

  expect(await ok(playbus.api.get(`/runs/${runId}`))).toMatchObject({
    status: 'completed',
    version: 3,
  });
  // The retry did not ask again.
  expect((await ok(playbus.api.get('/proposals?status=all'))).proposals).toMatchObject([
    { status: 'approved' },
  ]);
});
