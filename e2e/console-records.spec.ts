import { eventually, type Playbus, startServers, type TestServers } from './harness';
import {
  accessibilityFaults,
  type ConsoleBrowser,
  PHONE,
  startConsole,
  stopAll,
} from './harness/browser';
import { actOn, answer, button, choose, field, heading, MARKUP, row } from './harness/console-page';
import { plantDeadLetter } from './harness/dead-letter';

const FLOWS = `
name: Haul out
trigger: { type: user_triggered, button_label: Haul out, collection: boats }
params: [{ name: days, type: number, required: true }]
steps: [{ end: '{{ context.selected_ids }} for {{ days }}' }]
---
name: Survey
subjectProfile: { profileSlug: boat }
steps: [{ end: Surveyed. }]
---
name: Greet a long stay
trigger: { type: event, event: boat.moored, filters: { nights: { $gte: 3 } } }
steps: [{ end: Welcome. }]
---
name: Bill a stay
status: paused
trigger: { type: event, event: boat.moored }
steps: [{ end: Billed. }]
`;

let servers: TestServers;
let playbus: Playbus;
let browser: ConsoleBrowser;
const read = async (path: string) => (await playbus.api.get(path)).body;

beforeAll(async () => {
  servers = await startServers();
  const env = { PLAYBUS_DATABASE_URL: servers.databaseUrl, PLAYBUS_NATS_URL: servers.natsUrl };
  [playbus, browser] = await startConsole({ env });
  const { api } = playbus;
  await api.post('/users', { handle: 'mia', role: 'member', email: 'mia@example.com' });
  for (const [id, profileSlug, title, properties] of [
    ['heron', 'boat', 'Heron', { berth: 4, hull: 'oak' }],
    ['odd/one', 'Boats', MARKUP, { berth: 9, hull: MARKUP }],
    ['north', 'pier', 'North pier', {}],
  ])
    await api.post('/entities', { id, profileSlug, title, properties });
  expect((await api.post('/apply', { source: FLOWS })).body.problems).toEqual([]);
});
afterEach(() => browser.closePages());
afterAll(() => stopAll(browser, playbus, servers));

it('counts kinds a page at a time, and reads one event, each in its own workspace', async () => {
  const first = await read('/kinds?limit=1');
  expect(first).toMatchObject({
    total: 2,
    kinds: [{ profileSlug: 'boat', count: 2, hasMore: false }],
  });
  expect(await read(`/kinds?cursor=${first.nextCursor}`)).toMatchObject({
    kinds: [{ profileSlug: 'pier', count: 1 }],
    nextCursor: null,
  });
  expect((await read('/events/entity:heron:1')).data.title).toBe('Heron');
  await playbus.api.post('/workspaces', { name: 'annex' });
  expect((await read('/kinds?workspaceId=annex')).kinds).toEqual([]);
  expect((await playbus.api.get('/events/entity:heron:1?workspaceId=annex')).status).toBe(404);
  expect((await playbus.api.get('/events/trigger-set:1')).status).toBe(404);
});

it('lets a member search, filter and run playbooks on a selection', async () => {
  const page = await browser.open(playbus, '/records', { user: 'mia' });
  await page.getByRole('link', { name: 'Boat' }).click();
  await row(page, MARKUP).waitFor();
  expect(await page.locator('main img').count()).toBe(0);
  await page.getByLabel('Select all on this page').check();
  expect(await accessibilityFaults(page)).toEqual([]);

  await page.getByRole('textbox', { name: 'Search' }).fill('hero');
  await page.getByText('1 record found').waitFor();
  await button(page, 'Clear the search').click();
  await page.getByText('2 records').waitFor();
  await button(page, 'Condition').click();
  await choose(page, 'Property', 'berth');
  await field(page, 'Value').fill('9');
  await answer(page, 'Add');
  await row(page, 'Heron').waitFor({ state: 'detached' });

  await button(page, 'Run playbook').click();
  await page.getByRole('menuitem', { name: 'Survey' }).click();
  await answer(page, 'Run');
  await answer(page, 'Done');
  expect((await read('/runs')).runs.map((run) => run.subjectId).sort()).toEqual([
    'heron',
    'odd/one',
  ]);

  await button(page, 'Run playbook').click();
  await page.getByRole('menuitem', { name: 'Haul out' }).click();
  await field(page, 'Days').fill('5');
  await answer(page, 'Run');
  await page.waitForURL(/\/runs\//);
  await eventually(async () =>
    expect((await read(new URL(page.url()).pathname)).message).toMatch(/odd\/one.*heron.* for 5$/),
  );
});

it('starts a playbook from a button on Home, on a record that is picked by its title', async () => {
  const source = `name: Sound the depth
trigger: { type: user_triggered, button_label: Sound, surfaces: [dashboard] }
params: [{ name: place, type: entity }]
steps: [{ end: '{{ place }}' }]`;
  await playbus.api.post('/apply', { source });
  const page = await browser.open(playbus, '/');
  await button(page, 'Sound').click();
  await choose(page, 'Place', 'Heron');
  await answer(page, 'Run');
  await page.waitForURL(/\/runs\//);
  await eventually(async () => (await read(new URL(page.url()).pathname)).message === 'heron');
});

it('edits only what was touched, and keeps the history of a deleted record', async () => {
  const page = await browser.open(playbus, '/records/odd%2Fone', { ...PHONE, colorScheme: 'dark' });
  await heading(page, MARKUP);
  await button(page, 'Haul out').waitFor();
  await button(page, 'Edit').click();
  await field(page, 'Value of berth').fill('ten');
  await answer(page, 'Save');
  await page.getByText('berth must be a number').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await playbus.api.patch('/entities/odd%2Fone', { properties: { hull: 'ash' } });
  await field(page, 'Value of berth').fill('10');
  await answer(page, 'Save');
  await page.getByText('berth: 9 → 10').waitFor();
  expect((await read('/entities/odd%2Fone')).properties).toEqual({ berth: 10, hull: 'ash' });

  await button(page, 'Add a relation').click();
  await field(page, 'Relation').fill('lies_at');
  await choose(page, 'Record', 'North pier');
  await answer(page, 'Add');
  await row(page, 'lies_at →').waitFor();
  expect(await page.locator('main img').count()).toBe(0);

  await actOn(page, 'this record', 'Delete');
  await answer(page, 'Delete');
  await heading(page, 'Boats');
  await row(page, 'Heron').waitFor();
  await button(page, 'New record').click();
  await field(page, 'Title').fill('Tern');
  await field(page, 'Value of berth').fill('2');
  await answer(page, 'Create');
  await heading(page, 'Tern');
  expect((await read('/entities?q=Tern')).entities[0].properties).toEqual({ berth: 2 });
  await page.goto('/records/odd%2Fone');
  await page.getByText('This record has been deleted.').waitFor();
});

it('tails the log, says why triggers did not fire, and replays what was missed', async () => {
  const page = await browser.open(playbus, '/events?type=boat.*');
  await page.getByText('No event matches').waitFor();
  await playbus.api.post('/events', { type: 'boat.moored', data: { nights: 1, name: MARKUP } });
  await row(page, MARKUP).getByRole('link').click();
  const why = (name: string) => page.getByRole('listitem').filter({ hasText: name }).innerText();
  expect(await why('Greet a long stay')).toMatch(/nights.*No match/s);
  expect(await why('Bill a stay')).toContain('Not active');
  expect(await accessibilityFaults(page)).toEqual([]);

  await playbus.api.post('/playbooks/Bill a stay/activate');
  await page.goBack();
  await button(page, 'Replay').click();
  await answer(page, 'Count matches');
  await button(page, 'Start 1 missed run').click();
  await page.getByRole('group', { name: 'Started' }).getByText('1').waitFor();
  await eventually(async () => (await read('/runs')).runs[0].name === 'Bill a stay');

  await page.getByRole('link', { name: 'Replays' }).click();
  await button(page, 'New replay').click();
  await answer(page, 'Count matches');
  await button(page, 'Run all again').click();
  await page.getByText('1 of these already ran.').waitFor();
  expect((await read('/replays')).total).toBe(3);
  await answer(page, 'Start 1 run');
  await heading(page, 'Replay of everything');
});

it('cancels a replay, and retries and discards dead letters', async () => {
  const { api } = playbus;
  const { databaseUrl } = servers;
  await api.post('/events', Array(300).fill({ type: 'boat.moored' }));
  const { body } = await api.post('/replays', { since: '2020-01-01', mode: 'all', rate: 1 });
  await plantDeadLetter(api, databaseUrl);
  await plantDeadLetter(api, databaseUrl);
  const page = await browser.open(playbus, `/events/replays/${body.id}`);
  await page.getByRole('progressbar').waitFor();
  await button(page, 'Cancel replay').click();
  await page.getByText('Cancelled').waitFor();

  await page.getByRole('link', { name: 'Replays' }).click();
  await page.getByRole('tab', { name: 'Dead letters' }).click();
  await button(page, 'Actions for parcel.lost').first().click();
  await page.getByRole('menuitem', { name: 'Retry' }).click();
  await eventually(async () => (await row(page, 'Planted').count()) === 1);
  await actOn(page, 'parcel.lost', 'Discard');
  await answer(page, 'Discard');
  await page.getByText('No dead letters').waitFor();
});
