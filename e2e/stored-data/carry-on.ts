import type { Api, Playbus } from '../harness';
import { eventually } from '../harness';
import type { TestClock } from '../harness/clock';
import { ok, runIn } from '../harness/flows';
import { deliver, SAFE_CODE, type Scene, SUBSCRIBER_PATH, TOKEN } from './scene';
import { hurryWebhooks, type Stage } from './stage';

export const DAY = 86_400_000;

async function decideAll(api: Api, { runs }: Scene): Promise<void> {
  await ok(api.post('/events', { type: 'tide.turned' }));
  await ok(api.post(`/runs/${runs.person}/answer`, { text: 'The clerk' }));
  await ok(api.post(`/runs/${runs.secure}/answer`, { text: 'B7' }));
  await ok(api.post(`/runs/${runs.failed}/retry`));
  for (const name of ['secret', 'gate', 'send', 'draft', 'stage']) {
    const [proposal] = (await ok(api.get(`/proposals?runId=${runs[name]}`))).proposals;
    await ok(api.post(`/proposals/${proposal.id}/approve`));
  }
  const { sessionId } = await ok(api.get(`/runs/${runs.stage}`));
  await eventually(() => ok(api.post(`/focus-sessions/${sessionId}/complete`)));
  const work = await eventually(
    async () => (await ok(api.get(`/agent-work?runId=${runs.goal}`))).work[0] ?? false,
  );
  await ok(api.post(`/agent-work/${work.id}/report`, { result: 'Afloat.' }));
}

/** Gives each of a scene's runs what it waits for, and checks that it does the rest, once. */
export async function carryOn(
  playbus: Playbus,
  scene: Scene,
  { mock, mail }: Stage,
  clock: TestClock,
  databaseUrl: string,
): Promise<void> {
  const { api } = playbus;
  mock.requests.length = 0;
  mock.answer(() => ({}));
  expect((await ok(api.withKey(scene.apiKey).get('/me'))).user.handle).toBe('clerk');
  await ok(deliver(api, scene.sourceId, 'reading-2'));
  await decideAll(api, scene);
  const { timer, parent, loop, held, concurrency, throttle, ...prompt } = scene.runs;
  const complete = (ids: unknown[]): Promise<unknown> =>
    Promise.all(ids.map((id) => runIn(api, String(id), 'completed')));
  await complete(Object.values(prompt));
  await eventually(() => mail.to('draft@boats.test').length > 0);

  // A loop and a queue each begin a second wait when their first is over.
  await clock.jumpTo(playbus, clock.now() + 32 * DAY);
  await complete([timer, parent, held, throttle]);
  await eventually(async () => (await ok(api.get(`/runs/${concurrency}`))).steps.length > 0);
  await eventually(async () => (await ok(api.get(`/runs/${loop}`))).stepsCompleted > 0);
  await clock.jumpTo(playbus, clock.now() + 11 * DAY);
  await complete([loop, concurrency]);
  await eventually(async () => {
    await hurryWebhooks(databaseUrl);
    const { runs } = await ok(api.get('/runs?limit=500'));
    expect(
      runs.filter(
        ({ status }: { status: string }) => status !== 'completed' && status !== 'skipped',
      ),
    ).toEqual([]);
    expect(runs.map(({ name }: { name: string }) => name)).toEqual(
      expect.arrayContaining(['schedule', 'debounce']),
    );
    const [{ id }] = await ok(api.get('/webhooks'));
    const { deliveries } = await ok(api.get(`/webhooks/${id}/deliveries`));
    expect(deliveries).toMatchObject([{ eventId: 'flag-1', status: 'delivered' }]);
  });

  const calls = mock.requests.filter(({ path }) => path !== SUBSCRIBER_PATH);
  expect(
    calls
      .map(({ path }) => path)
      .sort()
      .join(' '),
  ).toBe('/child /event /failed /loop /parent /person /secret /secure /timer');
  expect(calls.find(({ path }) => path === '/secret')?.headers.authorization).toBe(TOKEN);
  expect(calls.find(({ path }) => path === '/secure')?.headers['x-safe']).toBe(SAFE_CODE);
  expect(mail.messages.flatMap(({ recipients }) => recipients).sort()).toEqual(
    ['draft', 'gate', 'held', 'send'].map((name) => `${name}@boats.test`),
  );
  expect((await ok(api.get('/agent-work'))).work).toEqual([]);
  expect(await playbus.cli(['rebuild', '--dry-run'])).toMatchObject({ code: 0 });
}
