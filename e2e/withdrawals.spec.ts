import { eventually, type Playbus, startPlaybus } from './harness';
import { applySteps, ended, launch, ok, runIn } from './harness/flows';

let playbus: Playbus;

beforeAll(async () => {
  playbus = await startPlaybus();
});
afterAll(() => playbus.stop());

const count = async (runId: string, status = 'pending'): Promise<number> =>
  (await ok(playbus.api.get(`/proposals?runId=${runId}&status=${status}&limit=1`))).total;

const drafts = (items: number) =>
  applySteps(
    playbus.api,
    [
      {
        each: [...Array(items).keys()],
        concurrency: 20,
        do: [
          { tool: 'draft_for_approval', payload: { title: 'Bed {{ loop.item }}', body: 'Weed' } },
        ],
      },
      { wait: '1d' },
    ],
    { guardrails: { rate_limit_per_user: '100000/day' } },
  );

it("has withdrawn a run's drafts by the time its cancellation is answered", async () => {
  const runId = await launch(playbus.api, await drafts(100));
  await eventually(async () => (await ok(playbus.api.get(`/runs/${runId}`))).status === 'waiting');
  await ok(playbus.api.post(`/runs/${runId}/cancel`));
  expect([await count(runId), await count(runId, 'withdrawn')]).toEqual([0, 100]);
});

it('withdraws the drafts that were being filed at that moment', async () => {
  const id = await drafts(2000);
  for (let round = 0; round < 5; round++) {
    const runId = await launch(playbus.api, id);
    await eventually(async () => (await count(runId)) > 0);
    await ok(playbus.api.post(`/runs/${runId}/cancel`));
    await eventually(async () => (await count(runId)) === 0);
  }
});

it('withdraws the proposal of a step that still waits when another branch ends the run', async () => {
  const branches = {
    if: 'loop.item = 1',
    then: [{ approve: 'Mow?' }],
    else: [{ wait: { event: 'rain.started' } }, { end: 'Too wet.' }],
  };
  const id = await applySteps(playbus.api, [{ each: [1, 2], concurrency: 2, do: [branches] }]);
  const runId = await launch(playbus.api, id);
  await eventually(async () => (await count(runId)) === 1);
  await ok(playbus.api.post('/events', { type: 'rain.started' }));
  expect((await ended(playbus.api, runId)).status).toBe('completed');
  await eventually(async () => (await count(runId, 'withdrawn')) === 1);
});

it('ends each approval that crosses a cancellation as performed, withdrawn or failed', async () => {
  const { api } = playbus;
  const guardrails = { risk_tier: 'draft_and_approve' };
  const id = await applySteps(api, [{ tool: 'entity_create', title: 'Shed' }], { guardrails });
  for (let round = 0; round < 20; round++) {
    const runId = await launch(api, id);
    await runIn(api, runId, 'waiting_for_approval');
    const path = `/proposals/${(await ok(api.get(`/proposals?runId=${runId}`))).proposals[0].id}`;
    await Promise.all([api.post(`/runs/${runId}/cancel`), api.post(`${path}/approve`)]);
    await eventually(async () => {
      const { status, performedAt } = await ok(api.get(path));
      return Boolean(performedAt) || status === 'withdrawn' || status === 'approval_failed';
    });
  }
});
