import { DAY_MS, stringifyJson } from '@playbus/contracts';
import type { Page } from 'playwright-core';
import type { Playbus } from './harness';
import {
  accessibilityFaults,
  type ConsoleBrowser,
  PHONE,
  startConsole,
  stopAll,
} from './harness/browser';
import { ok } from './harness/flows';
import { simulate } from './harness/simulations';

const MARKUP = '<img src=x onerror=alert(1)>';
const NOON = Math.floor(Date.now() / DAY_MS) * DAY_MS + DAY_MS / 2;

const reminder = (greeting: string, limit: string) => ({
  name: 'Remind of a late book',
  status: 'draft',
  trigger: { type: 'event', event: 'loan.overdue' },
  steps: [
    { id: 'fine', tool: 'fetch', url: 'https://library.example/fines' },
    { id: 'book', tool: 'entity_read', entityId: 'atlas' },
    {
      tool: 'draft_for_approval',
      recipient: '{{ trigger.payload.data.email }}',
      subject: 'Overdue: {{ steps.book.entity.title }}',
      body: `${greeting}, loan {{ trigger.payload.data.loan }} is late.`,
      reasoning: 'It was due last week.',
    },
  ],
  guardrails: { rate_limit_per_recipient: limit, rate_limit_per_user: '100/day' },
});

let playbus: Playbus;
let browser: ConsoleBrowser;
let playbookId: string;

beforeAll(async () => {
  [playbus, browser] = await startConsole();
  const overdue = (daysAgo: number, loan: number, email: string) => ({
    time: new Date(NOON - daysAgo * DAY_MS + loan * 1000).toISOString(),
    type: 'loan.overdue',
    data: { loan, email },
  });
  // Eleven readers with a loan each, and then one with six on a day.
  const lines = [
    {
      time: new Date(NOON - 40 * DAY_MS),
      entity: { id: 'atlas', profileSlug: 'book', title: MARKUP },
    },
    ...Array.from({ length: 11 }, (_, n) => overdue(20 - n, n + 1, `reader${n + 1}@town.example`)),
    ...Array.from({ length: 6 }, (_, n) => overdue(3, n + 12, 'keen@town.example')),
  ];
  const body = lines.map((line) => JSON.stringify(line)).join('\n');
  await ok(playbus.api.raw('POST', '/import', body, { 'content-type': 'application/x-ndjson' }));
  const source = stringifyJson(reminder('Hello', '2/day'));
  playbookId = (await ok(playbus.api.post('/apply', { source }))).results[0].id;
});
afterEach(() => browser.closePages());
afterAll(() => stopAll(browser, playbus));

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const figure = (page: Page, name: string) =>
  page.getByRole('group', { name, exact: true }).innerText();

it('simulates a playbook, reads its drafts by keyboard, and warns before it is activated', async () => {
  const page = await browser.open(playbus, '/simulations');
  await button(page, 'Choose a playbook').click();
  await page.getByRole('combobox').click();
  await page.getByRole('option', { name: 'Remind of a late book' }).click();
  await button(page, 'Simulate').click();

  const entry = page.getByRole('article');
  await entry.getByText('Hello, loan 1 is late.').first().waitFor();
  expect(await figure(page, 'Fires')).toMatch(/^Fires\s+17\s/);
  expect(await figure(page, 'Drafts')).toMatch(/^Drafts\s+13\s[^]*13 rest on a mock/);
  expect(await page.getByRole('alert').innerText()).toMatch(/1 hot spot[^]*keen@town.example/);
  const region = (name: string) => page.getByRole('region', { name }).innerText();
  expect(await region('Guardrails')).toMatch(/Limit per recipient\s+4 actions/);
  expect(await region('Approvals per user')).toMatch(/operator[^]*2 at most\s+13/);
  expect(await region('Mocked steps')).toMatch(/fine[^]*17 calls/);
  expect(await entry.getByRole('heading', { level: 2 }).innerText()).toBe(`Overdue: ${MARKUP}`);
  expect(await entry.innerText()).toMatch(/loan.overdue[^]*due last week[^]*mocked[^]*email.send/);
  expect(await page.locator('main img').count()).toBe(0);
  expect(await accessibilityFaults(page)).toEqual([]);

  for (let press = 0; press < 10; press++) await page.keyboard.press('j');
  await entry.getByText('Hello, loan 11 is late.').first().waitFor();
  await page.getByText('11–13 of 13').waitFor();
  await page.getByRole('tab', { name: 'Blocked' }).click();
  await entry.getByText('Hello, loan 14 is late.').first().waitFor();

  await button(page, 'Activate').click();
  await page.getByRole('dialog').getByText('This found 1 hot spot.').waitFor();
});

it('compares an unsaved edit with the saved version, on a phone in the dark', async () => {
  const { id } = await simulate(playbus.api, { source: reminder('Hi', '2/day'), compare: true });
  const page = await browser.open(playbus, `/simulations/${id}`, { ...PHONE, colorScheme: 'dark' });
  await page.getByText(/^Against version 1: 0 added, 0 removed, 1\d changed/).waitFor();
  expect(await page.locator('del').innerText()).toContain('Hello, loan 1');
  expect(await page.locator('ins').innerText()).toContain('Hi, loan 1');
  expect(await button(page, 'Activate').count()).toBe(0);
  expect(await page.getByRole('link', { name: 'Back to the editor' }).getAttribute('href')).toBe(
    `/playbooks/${playbookId}`,
  );
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(PHONE.viewport.width);
  expect(await accessibilityFaults(page)).toEqual([]);
});

it('shows progress, and cancels', async () => {
  // Half a million ticks of a hundred steps each cannot end before the click.
  const items = Array.from({ length: 100 }, (_, item) => item);
  const source = stringifyJson({
    name: 'Count all year',
    trigger: { type: 'schedule', cron: '* * * * *' },
    steps: items.map((item) => ({ say: `Line ${item}` })),
  });
  const page = await browser.open(playbus, '/simulations');
  const { id } = await ok(playbus.api.post('/simulations', { source, days: 366 }));
  await page.goto(`/simulations/${id}`);
  await page.getByRole('progressbar', { name: 'Progress' }).waitFor();
  await button(page, 'Cancel').click();
  await page.getByText(/It was cancelled at \d+%/).waitFor();
});
