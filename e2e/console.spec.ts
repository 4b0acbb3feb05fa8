import type { Page } from 'playwright-core';
import { eventually, type Playbus, startMockServer } from './harness';
import {
  accessibilityFaults,
  type ConsoleBrowser,
  PHONE,
  startConsole,
  stopAll,
} from './harness/browser';

const MARKUP = '<img src=x onerror=alert(1)>';
const SHARE = `
kind: playbook
name: Share out
params: [{ name: among, type: number, required: true }]
flowDefinition:
  nodes: [{ id: share, type: compute, data: { operation: divide, left: 12, right: '{{ among }}' } }]
  edges: []
`;

let playbus: Playbus;
let browser: ConsoleBrowser;

beforeAll(async () => {
  [playbus, browser] = await startConsole();
  await playbus.api.post('/workspaces', { name: 'annex' });
  await playbus.api.post('/users', { handle: 'mia', role: 'member', email: 'mia@example.com' });
  expect(
    (await playbus.api.post('/apply', { files: [{ name: 'share.yaml', source: SHARE }] })).status,
  ).toBe(200);
});
afterEach(() => browser.closePages());
afterAll(() => stopAll(browser, playbus));

const button = (page: Page, name: string | RegExp) =>
  page.getByRole('button', { name, exact: true });
const heading = (page: Page, name: string) =>
  page.getByRole('heading', { name, level: 1 }).waitFor();

it('serves the page at any address under a strict policy, and its files for ever', async () => {
  const page = await fetch(`${playbus.url}/runs/some-id`, { headers: { accept: 'text/html' } });
  expect(page.headers.get('content-security-policy')).toMatch(
    /^default-src 'none'; script-src 'self';/,
  );
  const [script] = /\/assets\/[^"]+\.js/.exec(await page.text())!;
  const { headers } = await fetch(playbus.url + script, { headers: { 'accept-encoding': 'br' } });
  expect(headers.get('cache-control')).toContain('immutable');
  expect(headers.get('content-encoding')).toBe('br');
  for (const path of ['/api/hub/nothing', '/assets/nothing.js']) {
    const missing = await fetch(playbus.url + path, { headers: { accept: 'text/html' } });
    expect(missing.status).toBe(404);
  }
});

it('takes a member from a link to a password, and back to the page that they wanted', async () => {
  const { url } = (await playbus.api.post('/users/mia/sign-in-link')).body;
  const page = await browser.open(playbus, url, { user: null });
  await button(page, 'Continue').waitFor();
  // Opening it has not used it up.
  await page.reload();
  await button(page, 'Continue').click();
  await heading(page, 'Home');
  expect(await page.getByRole('link', { name: 'Events' }).count()).toBe(0);

  await button(page, 'Account of mia').click();
  await page.getByRole('menuitem', { name: 'Password' }).click();
  await page.getByLabel('New password').fill('nine paper lanterns');
  await button(page, 'Save password').click();
  await page.getByText('Your password is saved.').waitFor();
  await button(page, 'Account of mia').click();
  await page.getByRole('menuitem', { name: 'Sign out' }).click();
  await heading(page, 'Sign in to Playbus');

  await page.goto('/?period=day');
  await page.getByLabel('Email').fill('mia@example.com');
  await page.getByLabel('Password', { exact: true }).fill('ten paper lanterns');
  await button(page, 'Sign in').click();
  await page.getByText('The email or the password is wrong.').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.getByLabel('Password', { exact: true }).fill('nine paper lanterns');
  await button(page, 'Sign in').click();
  await page.getByText('In the last 24 hours').first().waitFor();

  await playbus.api.patch('/users/mia', { role: 'developer' });
  await page.getByRole('link', { name: 'Events' }).waitFor();
});

it('shows runs and activity on Home as they happen, with markup as text', async () => {
  const page = await browser.open(playbus);
  await page.getByText('Nothing has run yet').waitFor();
  for (const among of [3, 4, 0])
    await playbus.api.post('/playbooks/Share out/run', { params: { among } });
  await playbus.api.post('/entities', { profileSlug: 'note', title: MARKUP });
  await page.getByRole('link', { name: /^Runs 3 / }).waitFor();
  await page.getByRole('link', { name: /^Failed 1 33%/ }).waitFor();
  await page.getByRole('list', { name: 'Activity' }).getByText(MARKUP).waitFor();
  await page.getByRole('row', { name: /Share out Failed/ }).waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);

  await page.keyboard.press('j');
  await page.keyboard.press('Enter');
  await page.waitForURL(/\/runs\/[\w-]{36}$/);
  await page
    .getByRole('heading', { name: /^(?!Home|Not found|This page failed)/, level: 1 })
    .waitFor();
  await page.keyboard.type('gh');
  await heading(page, 'Home');
  await page.keyboard.press('Control+k');
  await page.getByRole('combobox', { name: 'Search' }).fill('dark');
  await page.keyboard.press('Enter');
  await page.locator('html[data-mantine-color-scheme=dark]').waitFor();
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await page.getByRole('row', { name: /Share out Failed/ }).waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
});

it('lets the operator switch workspaces, on a phone', async () => {
  const page = await browser.open(playbus, '/', PHONE);
  await button(page, 'Open the menu').click();
  await button(page, 'Workspace default').click();
  await page.getByRole('menuitem', { name: 'annex' }).click();
  await page.getByRole('banner').getByText('annex').waitFor();
  await page.getByText('Nothing has run yet').waitFor();
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(PHONE.viewport.width);
});

it('tells of a step that ends while its run goes on', async () => {
  let release = () => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  const outside = await startMockServer(async ({ path }) =>
    path === '/first' ? held.then(() => ({})) : undefined,
  );
  const steps = ['first', 'second'].map((path) => ({
    tool: 'fetch',
    url: `${outside.url}/${path}`,
  }));
  const source = JSON.stringify({ kind: 'playbook', name: 'Two calls', steps });
  expect(
    (await playbus.api.post('/apply', { files: [{ name: 'calls.json', source }] })).status,
  ).toBe(200);
  await playbus.api.post('/playbooks/Two calls/run');
  await eventually(() => outside.requests.length === 1);
  const stop = new AbortController();
  const headers = { authorization: `Bearer ${playbus.adminKey}` };
  const { body } = await fetch(`${playbus.url}/api/hub/live`, { headers, signal: stop.signal });
  let heard = '';
  void body!
    .pipeThrough(new TextDecoderStream())
    .pipeTo(new WritableStream({ write: (text) => void (heard += text) }))
    .catch(() => undefined);
  try {
    // The second heartbeat: whatever the start of the run and of the stream set off has come.
    await eventually(() => heard.split('data: []').length > 2);
    heard = '';
    release();
    await eventually(() => heard.includes('"runs"'));
    expect((await playbus.api.get('/runs?status=running')).body.runs).toMatchObject([
      { stepsCompleted: 1 },
    ]);
  } finally {
    stop.abort();
    await outside.stop();
  }
});

it('counts by the days of a time zone', async () => {
  const { buckets } = (await playbus.api.get('/stats?period=month&timezone=Asia/Kolkata')).body;
  expect(buckets).toHaveLength(30);
  expect(buckets[0]).toEqual({
    start: expect.stringContaining('T18:30:00'),
    runs: 0,
    failed: 0,
    proposals: 0,
    waiting: 0,
  });
  expect((await playbus.api.get('/stats?timezone=Nowhere')).status).toBe(400);
});
