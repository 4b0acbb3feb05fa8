import { runningDatabase } from '@playbus/local-servers';
import pg from 'pg';
import { type Api, eventually, type Playbus, scratchFolder, startPlaybus } from './harness';
import { TestClock } from './harness/clock';
import { plantDeadLetter } from './harness/dead-letter';
import { applySteps, ended, launch, ok, runIn } from './harness/flows';
import { DAY } from './stored-data/carry-on';
import { repeatedWrite, SAFE_CODE, type Scene, setScene } from './stored-data/scene';
import { hurryWebhooks, type Stage, startStage } from './stored-data/stage';

const clock = new TestClock(scratchFolder());
let stage: Stage;
let playbus: Playbus;
let api: Api;
let database: pg.Pool;
let scene: Scene;
const made: Record<string, string> = {};

const status = async (path: string) => (await api.get(path)).status;
const list = async (path: string, name = path) => (await ok(api.get(`/${path}?limit=500`)))[name];
const count = async (rows: string) => (await database.query(`SELECT FROM ${rows}`)).rowCount;
const streams = (prefix: string) => count(`log.events WHERE stream LIKE '${prefix}%'`);

/** Lets an hour go by for each pass, since the services follow one another. */
function afterPasses(check: () => Promise<void>, { stepMs = 3_600_000, passes = 48 } = {}) {
  return eventually(async () => {
    if (passes-- > 0) await clock.jumpTo(playbus, clock.now() + stepMs);
    await eventually(check, 1200);
  });
}

async function replayMissed(since: string) {
  const { id } = await ok(api.post('/replays', { since, mode: 'missed' }));
  return eventually(async () => {
    const replay = await ok(api.get(`/replays/${id}`));
    return replay.status !== 'running' && replay;
  });
}

const began = new Date().toISOString();

beforeAll(async () => {
  stage = await startStage();
  playbus = await startPlaybus({
    env: { ...stage.env, ...clock.env, PLAYBUS_RETENTION_DAYS: '2' },
  });
  api = playbus.api;
  const url = runningDatabase(playbus.dataFolder) ?? '';
  database = new pg.Pool({ connectionString: url });
  await plantDeadLetter(api, url);
  scene = await setScene(api, stage.mock.url);

  const run = async (name: string, steps: object[], rest = {}, body = {}) => {
    made[name] = await launch(api, await applySteps(api, steps as [], { name, ...rest }), body);
    return made[name];
  };
  const note = { tool: 'entity_create', title: 'Note' };
  const trigger = { type: 'data_change', collection: 'buoy' };
  made.watcher = await applySteps(api, [{ end: 'Seen.' }], { trigger });
  await ok(api.post('/entities', { profileSlug: 'buoy', title: 'Red' }));
  await ended(api, await run('undoable', [note], { guardrails: { undo_window: '90d' } }));
  await runIn(api, await run('patient', [{ playbook: 'undoable' }, { wait: '90d' }]), 'waiting');
  await applySteps(api, [{ end: 'Done.' }], { name: 'quick' });
  await run('outlasting', [{ playbook: 'quick' }, { wait: '90d' }]);
  const secure = [{ variables: { safe: { secure: true } } }, { params: { safe: SAFE_CODE } }];
  await ended(api, await run('opened', [{ end: 'Open.' }], ...secure));
  await ended(api, await run('jammed', [{ fail: 'Jammed.' }], ...secure));
  const mail = { to: 'once@boats.test', subject: 'Hello', body: 'Hello' };
  const guardrails = { rate_limit_per_recipient: '1/90_days' };
  await runIn(
    api,
    await run('mailed', [{ tool: 'send_email', ...mail }], { guardrails }),
    'waiting_for_approval',
  );
  const [proposal] = (await ok(api.get(`/proposals?runId=${made.mailed}`))).proposals;
  await ok(api.post(`/proposals/${proposal.id}/approve`));
  await ended(api, made.mailed as string);
  await eventually(async () => (await count('log.outbox')) === 0);
});

afterAll(async () => {
  await database?.end();
  await Promise.all([playbus?.stop(), stage?.stop()]);
});

it('expires what nothing can use, and prunes nothing young', async () => {
  await database.query(
    "INSERT INTO log.payloads VALUES (gen_random_uuid(), '{}', now() - interval '1 hour')",
  );
  const runs = await count('execution.runs');
  await clock.jumpTo(playbus, clock.now() + DAY);
  await afterPasses(
    async () => {
      const { rows } = await database.query('SELECT DISTINCT run_id FROM vault.run_values');
      expect(rows.map((row) => row.run_id).sort()).toEqual([made.jammed, scene.runs.secure].sort());
      expect([await count('log.payloads'), await count('gateway.idempotency_keys')]).toEqual([
        0, 0,
      ]);
    },
    { passes: 12 },
  );
  expect(await count('execution.runs')).toBeGreaterThanOrEqual(runs as number);
  expect(await repeatedWrite(api)).not.toBe(scene.writtenId);
});

it('prunes finished runs and outside events, and spares what is needed', async () => {
  await clock.jumpTo(playbus, clock.now() + DAY);
  await afterPasses(async () => {
    for (const id of [made.opened, made.jammed, made.mailed, scene.runs.failed]) {
      expect(await status(`/runs/${id}`)).toBe(404);
      expect(await count(`log.events WHERE stream = 'run:${id}'`)).toBe(0);
      expect((await ok(api.get(`/actions?runId=${id}`))).total).toBe(0);
    }
    expect(await count('gateway.accepted_deliveries')).toBe(0);
    expect(
      await count(`log.events WHERE stream LIKE 'send:%' AND cause->>'runId' = '${made.mailed}'`),
    ).toBe(0);
    expect(await count('vault.run_values')).toBe(1);
    expect(await count("log.events WHERE type = 'playbus.fire.pruned'")).toBeGreaterThan(2);
  });
  const { failed: _failed, held: _held, throttle: _throttle, ...waiting } = scene.runs;
  for (const id of [...Object.values(waiting), made.undoable])
    expect(await status(`/runs/${id}`)).toBe(200);
  expect((await list('runs')).filter(({ name }) => name === 'quick')).toHaveLength(1);
  expect(await list('dead-letters', 'deadLetters')).toMatchObject([{ eventType: 'parcel.lost' }]);
  const { decisions } = await ok(api.get('/events/moor-2/decisions'));
  expect(decisions.map(({ outcome }) => outcome)).not.toContain('pending');
  expect(decisions).toContainEqual(
    expect.objectContaining({ reason: expect.stringContaining('pruned') }),
  );

  const again = await launch(api, 'mailed');
  expect((await ended(api, again)).status).toBe('blocked_by_policy');
  const claimant = await ended(api, await launch(api, 'failed'));
  expect(claimant.steps.find(({ output }) => output?.claimId).output.claimed).toBe(true);
});

it('leaves the log, the lists and a replay in agreement', async () => {
  for (const [path, name] of [
    ['runs'],
    ['actions'],
    ['proposals'],
    ['events'],
    ['focus-sessions', 'sessions'],
  ] as [string, string?][]) {
    const items: { id: string }[] = await list(path, name);
    const statuses = await Promise.all(items.map(({ id }) => status(`/${path}/${id}`)));
    // The last pass may still be at work, and what it has pruned meanwhile is not listed either.
    const kept = new Set((await list(path, name)).map(({ id }) => id));
    const ofKept = statuses.filter((_, index) => kept.has(items[index].id));
    expect({ [path]: new Set(ofKept) }).toEqual({ [path]: new Set([200]) });
  }
  expect(await playbus.cli(['rebuild', '--dry-run'])).toMatchObject({ code: 0 });
  expect((await ok(api.get(`/runs?playbookId=${made.watcher}`))).total).toBe(0);
  const replay = await replayMissed(began);
  expect(replay).toMatchObject({ status: 'completed', started: 0 });
  expect(replay.targets).toContainEqual(expect.objectContaining({ id: made.watcher, matched: 1 }));
});

it('leaves nothing of runs and events once they are all over', async () => {
  expect(await status('/events/flag-1')).toBe(200);
  stage.mock.answer(() => ({}));
  await eventually(async () => {
    await hurryWebhooks(runningDatabase(playbus.dataFolder) ?? '');
    return (await count("notifications.webhook_deliveries WHERE status = 'pending'")) === 0;
  });
  for (const { id, completedAt } of await list('runs'))
    if (!completedAt) await api.post(`/runs/${id}/cancel`);
  for (const { id } of await list('proposals')) await api.post(`/proposals/${id}/reject`);
  for (const { id } of await list('dead-letters', 'deadLetters'))
    await ok(api.delete(`/dead-letters/${id}`));
  for (const name of ['schedule', 'personal']) await ok(api.post(`/playbooks/${name}/pause`));
  await eventually(
    async () =>
      (await count('log.outbox')) === 0 &&
      (await count('execution.runs WHERE completed_at IS NULL')) === 0,
  );
  await clock.jumpTo(playbus, clock.now() + 100 * DAY);
  const prefixes = ['run', 'session', 'event', 'left', 'send', 'agent-work', 'webhook-delivery'];
  await afterPasses(
    async () => {
      const left = await Promise.all(
        prefixes.map(async (prefix) => [prefix, await streams(`${prefix}:`)]),
      );
      expect(left.filter(([, events]) => events !== 0)).toEqual([]);
      expect(
        await count("log.events WHERE stream LIKE 'fire:%' AND detail->>'eventId' LIKE 'moor-%'"),
      ).toBe(0);
      expect(await count('governance.actions WHERE run_id IS NOT NULL')).toBe(0);
    },
    { stepMs: DAY },
  );
  expect(await playbus.cli(['rebuild', '--dry-run'])).toMatchObject({ code: 0 });
  expect(playbus.logs()).not.toMatch(/"level":"error"/);
});
