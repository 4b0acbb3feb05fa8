import type { Page } from 'playwright-core';
import { type MockModel, type Playbus, startMockModel } from './harness';
import { accessibilityFaults, type ConsoleBrowser, startConsole, stopAll } from './harness/browser';
import { applySteps, ended, launch, ok, runIn } from './harness/flows';

const MARKUP = '<img src=x onerror=alert(1)>';

let playbus: Playbus;
let browser: ConsoleBrowser;
let model: MockModel;

beforeAll(async () => {
  model = await startMockModel();
  [playbus, browser] = await startConsole({ env: model.settings('anthropic') });
});
afterEach(() => browser.closePages());
afterAll(() => stopAll(browser, playbus, model));

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const node = (page: Page, id: string, status: string) =>
  page.locator(`[data-step=${id}][data-status=${status}]`).waitFor();

it('finds a failed run, replays it on the version that it used, and retries it once mended', async () => {
  const flow = (among: string) => [
    { id: 'greet', say: MARKUP },
    { id: 'tables', each: [4, 0, 2], do: [{ id: 'share', say: `{{ 12 / ${among} }}` }] },
    { id: 'close', end: 'All shared.' },
  ];
  const name = `Crème brûlée ${MARKUP}`;
  const runId = await launch(
    playbus.api,
    await applySteps(playbus.api, flow('loop.item'), { name }),
    { test: true },
  );
  const otherId = await launch(playbus.api, await applySteps(playbus.api, [{ end: '100% done' }]));
  await Promise.all([runIn(playbus.api, runId, 'failed'), ended(playbus.api, otherId)]);
  await applySteps(playbus.api, [...flow('3'), { id: 'added', say: 'New.' }], { name });
  const found = async (q: string) =>
    (await ok(playbus.api.get(`/runs?q=${encodeURIComponent(q)}`))).runs.map(
      ({ id }: { id: string }) => id,
    );
  expect(await Promise.all(['%', otherId, 'c.ème'].map(found))).toEqual([[otherId], [otherId], []]);

  const page = await browser.open(playbus, '/runs');
  await page.getByText('2 runs').waitFor();
  await page.keyboard.press('/');
  await page.keyboard.type('CRÈME');
  await page.getByText('1 run', { exact: true }).waitFor();
  expect(new URL(page.url()).searchParams.get('q')).toBe('CRÈME');
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.getByRole('link', { name: `${name} Test` }).click();

  await node(page, 'share', 'failed');
  expect(await page.locator('[data-step=added], main img').count()).toBe(0);
  expect(await page.getByLabel('Item', { exact: true }).inputValue()).toBe('2');
  await page.getByRole('note').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.keyboard.press('j');
  await node(page, 'share', 'unreached');
  await page.getByRole('tabpanel').getByText(MARKUP, { exact: true }).waitFor();
  await button(page, 'Next step').click();
  await node(page, 'tables', 'running');
  await button(page, 'Show all').click();

  await button(page, 'Retry').click();
  await page.getByText('Version 2').waitFor();
  await node(page, 'close', 'completed');
  await node(page, 'share', 'completed');
});

it("follows a run live through a secure answer, an agent's transcript and a child, and cancels it", async () => {
  model.reply({ calls: [{ name: 'query', input: { collection: 'bikes' } }] }, 'No bike is late.');
  await applySteps(playbus.api, [{ wait: '1h' }], { name: 'Rest' });
  const steps = [
    { ask: 'The code of the safe?', into: 'code' },
    { id: 'look', agent: 'analyst', instructions: 'Is a bike late?', allowed_tools: ['query'] },
    { playbook: 'Rest' },
  ];
  const runId = await launch(
    playbus.api,
    await applySteps(playbus.api, steps, { variables: { code: { secure: true } } }),
  );
  const page = await browser.open(playbus, `/runs/${runId}`, { colorScheme: 'dark' });
  await page.locator('input[type=password]').fill('4711');
  await button(page, 'Answer').click();
  await node(page, 'look', 'completed');
  await page.getByRole('list', { name: 'Timeline' }).getByRole('button', { name: /look/ }).click();
  await page.getByText('No bike is late.', { exact: true }).waitFor();
  await page.getByText('20 in, 10 out, in 2 turns').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);

  await page.getByRole('tab', { name: 'Run' }).click();
  const child = page.getByRole('link', { name: 'Rest', exact: true });
  await child.waitFor();
  await button(page, 'Cancel run').click();
  await button(page, 'Cancel the run').click();
  await page.getByRole('status').getByText('Cancelled by operator.').waitFor();
  await child.click();
  await page.getByRole('status').getByText('The run that started it was cancelled.').waitFor();
});
