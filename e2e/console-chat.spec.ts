import { stringifyJson } from '@playbus/contracts';
import type { Page } from 'playwright-core';
import { eventually, type MockModel, type Playbus, startMockModel } from './harness';
import {
  accessibilityFaults,
  type ConsoleBrowser,
  PHONE,
  startConsole,
  stopAll,
} from './harness/browser';
import { applySteps, ok } from './harness/flows';

const MARKUP = '<img src=x onerror=alert(1)>';
const PIN = 'plum-7731';

let playbus: Playbus;
let browser: ConsoleBrowser;
let model: MockModel;

beforeAll(async () => {
  model = await startMockModel();
  [playbus, browser] = await startConsole({ env: model.settings('openai') });
  await ok(playbus.api.post('/users', { handle: 'mia', role: 'member', email: 'mia@example.com' }));
});
afterEach(() => browser.closePages());
afterAll(() => stopAll(browser, playbus, model));

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const lines = (page: Page) => page.locator('[data-kind]').allTextContents();

async function type(page: Page, label: string, text: string) {
  await page.getByLabel(label, { exact: true }).fill(text);
  await page.keyboard.press('Enter');
}

describe('the chat', () => {
  it('holds a playbook’s conversation word for word, and keeps no secure answer', async () => {
    const end = `\${size} for \${nights} nights, ${MARKUP}\n  See https://camp.example/\${permit.holder}.`;
    await applySteps(
      playbus.api,
      [
        { ask: 'Which size?', into: 'size' },
        { ask: 'How many nights?', into: 'nights' },
        { ask: 'Your PIN?', into: 'pin' },
        { ask: 'Your permit?', into: 'permit' },
        { end },
      ],
      {
        name: 'Hire a tent',
        variables: {
          size: { type: 'choice', options: ['Small', 'Large'] },
          nights: { type: 'number' },
          pin: { secure: true },
          permit: { type: 'document', fields: { holder: { type: 'text' } } },
        },
      },
    );
    const page = await browser.open(playbus, '/chat', { ...PHONE, user: 'mia' });
    await button(page, 'Start a playbook').click();
    await page.getByRole('option', { name: 'Hire a tent' }).waitFor();
    await type(page, 'Find a playbook', 'tent');
    await button(page, 'Large').click();
    await page.getByText('How many nights?').waitFor();
    await type(page, 'Your answer', 'several');
    await page.locator('form').getByRole('alert').waitFor();
    await type(page, 'Your answer', '3');
    await page.locator('input[type=password]').waitFor();
    expect(await accessibilityFaults(page)).toEqual([]);
    await type(page, 'Your answer', PIN);
    await page.getByText('Your permit?').waitFor();
    expect(await page.content()).not.toContain(PIN);
    expect(await page.evaluate('JSON.stringify([sessionStorage, localStorage])')).not.toContain(
      PIN,
    );

    await page.reload();
    model.reply('{"holder": "Mia"}');
    const buffer = Buffer.from('{"holder": "Mia"}');
    await page
      .locator('input[type=file]')
      .setInputFiles({ name: 'permit.json', mimeType: 'application/json', buffer });
    await page.locator('[data-kind=end]').waitFor();
    expect(await lines(page)).toEqual([
      ...['Which size?', 'Large', 'How many nights?', '3', 'Your PIN?', '••••••', 'Your permit?'],
      expect.stringContaining('permit.json'),
      `Large for 3 nights, ${MARKUP}\n  See https://camp.example/Mia.`,
    ]);
    await page.locator('a[href="https://camp.example/Mia"]').waitFor();
    // It was asked only to read the file.
    expect(model.requests).toHaveLength(1);
    expect(JSON.stringify(model.requests)).not.toContain(PIN);
  });

  it('has the copilot write a playbook, and then start it', async () => {
    const source = 'name: Ring the bell\nsteps:\n  - end: The bell has rung.\n';
    const replies = [
      { action: 'draft', text: 'Ring the bell' },
      { summary: 'It rings the bell.', source },
      { action: 'run', playbook: 'Ring the bell' },
    ];
    model.reply(...replies.map((reply) => stringifyJson(reply)));
    const page = await browser.open(playbus, '/chat', { colorScheme: 'dark' });
    await type(page, 'Message', 'Write one that rings the bell');
    await button(page, 'Save the playbook').click();
    await page.getByRole('link', { name: 'Open in the editor' }).waitFor();
    await type(page, 'Message', 'Ring it');
    await page.locator('[data-kind=end]').waitFor();
    expect((await lines(page)).slice(1)).toEqual([
      'It rings the bell.',
      'Ring it',
      'The bell has rung.',
    ]);
    expect(await accessibilityFaults(page)).toEqual([]);
  });
});

describe('sessions', () => {
  it('moves a session by drag and by keyboard, grades it, closes it and promotes it', async () => {
    const { api } = playbus;
    const source = stringifyJson({
      name: 'Restore a boat',
      goalTemplate: 'Make this boat seaworthy',
      executor: 'external-agent',
      stages: [
        { key: 'survey', name: 'Survey', category: 'planned' },
        { key: 'hull', name: 'Hull', category: 'started' },
        {
          key: 'rigging',
          name: 'Rigging',
          category: 'started',
          criteria: [
            {
              key: 'taut',
              statement: 'The stays hold',
              check: { kind: 'evidence', evidenceKey: 'pull' },
            },
          ],
        },
        { key: 'afloat', name: 'Afloat', category: 'completed', gate: { kind: 'check' } },
      ],
      criteria: [{ key: 'named', statement: 'It has a name', check: { kind: 'human' } }],
    });
    const { results } = await ok(api.post('/apply', { source }));
    const boat = await ok(api.post('/entities', { profileSlug: 'boat', title: MARKUP }));
    const page = await browser.open(playbus, `/sessions?playbookId=${results[0].id}`);
    await page.getByText('No session is open').waitFor();
    const { session } = await ok(api.post('/playbooks/Restore a boat/run', { subjectId: boat.id }));
    const cardIn = (name: string) => page.getByRole('region', { name }).getByRole('listitem');
    const stageIs = (key: string) =>
      eventually(
        async () => (await ok(api.get(`/focus-sessions/${session.id}`))).currentStage === key,
      );

    await cardIn('Planned').getByRole('link', { name: MARKUP }).hover();
    expect(await accessibilityFaults(page)).toEqual([]);
    await page.mouse.down();
    await page.mouse.move(500, 400, { steps: 3 });
    const target = (await page.getByText('Hull', { exact: true }).boundingBox())!;
    await page.mouse.move(target.x, target.y, { steps: 3 });
    await page.locator('[data-over]').getByText('Hull').waitFor();
    await page.mouse.up();
    await page.getByText('Moved to Hull.').waitFor();
    await stageIs('hull');

    await page.keyboard.press('j');
    await page.keyboard.press('Shift+ArrowRight');
    await page.getByText('Moved to Rigging.').waitFor();
    await page.keyboard.press('Shift+ArrowRight');
    await page
      .getByRole('alert')
      .getByText(/taut|stays hold/)
      .waitFor();
    await cardIn('Started').getByText('Rigging').waitFor();
    await page.keyboard.press('Enter');

    await page.getByRole('heading', { name: `Restore a boat: ${MARKUP}` }).waitFor();
    await button(page, 'Grade: The stays hold').click();
    await page.getByLabel('Reason').fill('Pulled at 200 kg');
    await page.getByRole('checkbox').check();
    await button(page, 'Pass').click();
    await page.getByText('Passed by the evidence “pull”').waitFor();
    await button(page, 'Move to Afloat').click();
    await stageIs('afloat');
    expect(await page.locator('main img').count()).toBe(0);
    expect(await accessibilityFaults(page)).toEqual([]);

    await button(page, 'Close session').click();
    await page.getByText('Not met: It has a name').waitFor();
    await page.getByLabel('Why close it anyway?').fill('The owner will name it');
    await page.getByRole('dialog').getByRole('button', { name: 'Close session' }).click();
    await page.getByText('Closed early: The owner will name it').waitFor();
    await button(page, 'Grade: It has a name').click();
    await button(page, 'Fail').click();
    await page.getByText('1 of 2 met, 1 failed').waitFor();
    await button(page, 'Promote to a playbook').click();
    await type(page, 'Name', 'Restore a dinghy');
    await page.waitForURL(/\/playbooks\//);
    expect((await ok(api.get('/playbooks/Restore a dinghy'))).stages).toHaveLength(4);
  });
});
