import { type Playbus, startPlaybus } from './harness';
import { eventually } from './harness/eventually';
import { applySteps, ended, launch, ok } from './harness/flows';

let playbus: Playbus;

beforeAll(async () => {
  playbus = await startPlaybus();
  const { api } = playbus;
  await ok(api.post('/events', { type: 'tide.turned' }));
  await ok(api.post('/events', Array(40).fill({ type: 'wave.broke' })));
  const id = await applySteps(api, [{ tool: 'create_task', title: 'Bail' }], {
    name: 'Bailing out',
  });
  await Promise.all([1, 2, 3, 4, 5].map(async () => ended(api, await launch(api, id))));
});
afterAll(() => playbus.stop());

it.each([
  '/runs?status=completed',
  '/entities?profileSlug=task',
  '/entities?q=bail',
  '/runs?q=BAILING',
  '/actions?',
  '/activity?',
  '/events?',
  '/events?type=wave.*',
])('%s stops counting at countUpTo, and gives the same page', async (list) => {
  const read = (more = '') => ok(playbus.api.get(`${list}&limit=4${more}`));
  const exact = await read();
  expect(exact.total).toBeGreaterThan(4);
  expect(await read('&countUpTo=3')).toEqual({ ...exact, total: 3 });
  expect(await read('&countUpTo=1000')).toEqual(exact);
});

it("lists a playbook's runs by its id, but not as an automation's", async () => {
  const [{ playbookId }] = (await ok(playbus.api.get('/runs?q=bailing'))).runs;
  const total = async (name) => (await ok(playbus.api.get(`/runs?${name}=${playbookId}`))).total;
  expect([await total('playbookId'), await total('automationId')]).toEqual([5, 0]);
});

it('still finds a rare type of event far back', async () => {
  const { total, events } = await ok(playbus.api.get('/events?type=tide.*&countUpTo=2'));
  expect([total, events.length]).toEqual([1, 1]);
});

it("finds a completed run by its event's id, and by no other's", async () => {
  const { api } = playbus;
  const trigger = { type: 'event', event_name: 'gull.landed' };
  await applySteps(api, [{ set: { seen: true } }], { trigger });
  await ok(
    api.post(
      '/events',
      ['gull-1', 'gull-2'].map((id) => ({ id, type: 'gull.landed' })),
    ),
  );
  await eventually(async () => (await ok(api.get('/runs?status=completed'))).total === 7);
  const { total, runs } = await ok(api.get('/runs?q=gull-2'));
  expect([total, runs[0].eventId]).toEqual([1, 'gull-2']);
});
