import { type Playbus, startPlaybus } from './harness';
import { applySteps, ended, launch, ok } from './harness/flows';

let playbus: Playbus;

beforeAll(async () => {
  playbus = await startPlaybus();
  const { api } = playbus;
  await ok(api.post('/events', { type: 'tide.turned' }));
  await ok(api.post('/events', Array(40).fill({ type: 'wave.broke' })));
  const id = await applySteps(api, [{ tool: 'create_task', title: 'Bail' }]);
  await Promise.all([1, 2, 3, 4, 5].map(async () => ended(api, await launch(api, id))));
});
afterAll(() => playbus.stop());

it.each([
  '/runs?status=completed',
  '/entities?profileSlug=task',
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

it('still finds a rare type of event far back', async () => {
  const { total, events } = await ok(playbus.api.get('/events?type=tide.*&countUpTo=2'));
  expect([total, events.length]).toEqual([1, 1]);
});
