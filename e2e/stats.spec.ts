import { startPlaybus } from './harness';
import { TestClock } from './harness/clock';
import { applySteps, ended, launch, ok } from './harness/flows';

let playbus;
afterAll(() => playbus?.stop());

it('counts each run once in its hour, as earlier counts are kept', async () => {
  const at = (time) => Date.parse(`2040-01-01T${time}Z`);
  playbus = await startPlaybus();
  const clock = new TestClock(playbus.folder, at('10:20'));
  await playbus.restart({ env: clock.env });
  const { api } = playbus;
  const id = await applySteps(api, [{ end: 'Done' }]);
  const runAt = async (time) => {
    await clock.jumpTo(playbus, at(time));
    await ended(api, await launch(api, id));
    const { buckets } = await ok(api.get('/stats?period=day'));
    return buckets.slice(-2).map(({ runs }) => runs);
  };
  expect(await runAt('10:30')).toEqual([0, 1]);
  expect(await runAt('10:40')).toEqual([0, 2]);
  expect(await runAt('11:00')).toEqual([2, 1]);
  expect(await runAt('11:10')).toEqual([2, 2]);
});
