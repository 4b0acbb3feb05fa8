import { randomUUID } from 'node:crypto';
import { type Api, eventually } from './harness';
import { type Cluster, startWithReplicas } from './harness/cluster';
import { applySteps, inNewWorkspace, ok, runIn } from './harness/flows';
import { addMember } from './proposals-setup';

const HOUR = 3_600_000;
const DAY = 24 * HOUR;

let cluster: Cluster;
let api: Api;

beforeAll(async () => {
  cluster = await startWithReplicas();
});
beforeEach(async () => {
  api = await inNewWorkspace(cluster.playbus.api);
});
afterAll(() => cluster.stop());

// A daily schedule whose last tick was six hours ago, so that no real tick falls into a test.
const LAST = Math.floor(Date.now() / HOUR) * HOUR - 6 * HOUR;
const CRON = `0 ${new Date(LAST).getUTCHours()} * * *`;
const tick = (daysAgo: number) => new Date(LAST - daysAgo * DAY).toISOString();
const SAY_WHEN = [{ end: 'For {{ trigger.payload.scheduledAt }}' }];

async function schedule(options = {}, steps: Record<string, unknown>[] = SAY_WHEN, rest = {}) {
  const trigger = { type: 'schedule', cron: CRON, ...options };
  const id = await applySteps(api, steps, { trigger, ...rest });
  await settled(id);
  return id;
}

/** Its timers, once the clock has seen to every change and to every tick that is due. */
function settled(id: string) {
  return eventually(async () => {
    const timers = await cluster.sql(
      `SELECT *, due_at IS NULL OR due_at > now() + interval '1 minute' AS resting,
         EXISTS (SELECT FROM log.outbox) AS busy
       FROM triggering.schedules WHERE target_id = $1`,
      id,
    );
    return timers.length > 0 && timers.every(({ resting, busy }) => resting && !busy) && timers;
  });
}

/** As if Playbus had been down for this many ticks. */
function rewind(id: string, ticks: number) {
  return cluster.sql(
    `UPDATE triggering.schedules SET handled_until = $2, due_at = now()
     WHERE target_id = $1`,
    id,
    tick(ticks),
  );
}

/** In the order of their ticks. */
async function runsOf(id: string) {
  await settled(id);
  const { runs } = await ok(api.get(`/runs?playbookId=${id}&limit=500`));
  const read = await Promise.all(runs.map((run: { id: string }) => ok(api.get(`/runs/${run.id}`))));
  return read.sort((a, b) =>
    a.trigger.payload.scheduledAt.localeCompare(b.trigger.payload.scheduledAt),
  );
}

describe('a tick', () => {
  it('is not owed for the time before the schedule was made', async () => {
    const id = await schedule();
    expect((await settled(id))[0].due_at.toISOString()).toBe(tick(-1));
    expect(await runsOf(id)).toEqual([]);
  });

  it('starts a run that reads its instant and its starting values', async () => {
    const steps = [{ end: '${shelf} at {{ trigger.payload.scheduledAt }}' }];
    const variables = { shelf: { type: 'any' } };
    const id = await schedule({ params: { shelf: 'B4' } }, steps, { variables });
    await rewind(id, 1);
    expect(await runsOf(id)).toMatchObject([{ status: 'completed', message: `B4 at ${tick(0)}` }]);
  });

  it('has one run across three replicas, a re-save and a kill', async () => {
    const [, victim] = await Promise.all([1, 2].map(() => cluster.addReplica('triggering')));
    const name = randomUUID();
    const id = await schedule({ catch_up: 'all' }, SAY_WHEN, { name });
    // Each round makes one new tick due, and all the earlier ones again, as a crash would.
    for (let round = 1; round <= 10; round++) {
      if (round === 4)
        await schedule({ catch_up: 'all' }, [{ say: 'Edited' }, ...SAY_WHEN], { name });
      await Promise.all([1, 2, 3].map(() => rewind(id, round)));
      if (round === 5) await cluster.kill(victim!);
      // What the dead replica had claimed falls due again without the wait for its lease.
      if (round === 5) await rewind(id, round);
      await eventually(async () => {
        if ((await runsOf(id)).length >= round) return true;
        // A replica that was still at work on the round before has set the timer forward again.
        await rewind(id, round);
        return false;
      });
    }
    const runs = await runsOf(id);
    expect(runs.map(({ message }) => message)).toEqual(
      Array.from({ length: 10 }, (_, index) => `For ${tick(9 - index)}`),
    );
  });
});

describe('after an outage', () => {
  it('runs the latest tick, and records the others in one skipped run', async () => {
    const id = await schedule();
    // The second round is a replica that takes over from one that died before it reset the timer.
    for (let round = 1; round <= 2; round++) {
      await rewind(id, 400);
      expect(await runsOf(id)).toMatchObject([
        {
          status: 'skipped',
          message: expect.stringContaining(
            `399 ticks, from ${tick(399)} to ${tick(1)}, were missed`,
          ),
          trigger: { payload: { missed: { count: 399, first: tick(399), last: tick(1) } } },
        },
        { status: 'completed', message: `For ${tick(0)}` },
      ]);
    }
  });

  it('has each lost tick started once by replays that race on the replicas', async () => {
    const id = await schedule();
    await rewind(id, 6);
    await settled(id);
    const wish = { since: tick(5.5), mode: 'missed', backfill: true, rate: 4 };
    const replay = async () => {
      const started = await ok(api.post('/replays', wish));
      return eventually(async () => {
        const report = await ok(api.get(`/replays/${started.id}`));
        return report.status !== 'running' && report;
      });
    };
    const reports = await Promise.all([replay(), replay(), replay()]);
    expect(reports.reduce((sum, { started }) => sum + started, 0)).toBe(5);
    expect(await replay()).toMatchObject({ status: 'completed', ticks: 6, missed: 0, started: 0 });
    const messages = await eventually(async () => {
      const completed = (await runsOf(id)).filter(({ status }) => status === 'completed');
      return completed.length >= 6 && completed.map(({ message }) => message);
    });
    expect(messages).toEqual([5, 4, 3, 2, 1, 0].map((daysAgo) => `For ${tick(daysAgo)}`));
  });

  it('runs nothing with catch_up: none', async () => {
    const id = await schedule({ catch_up: 'none' });
    await rewind(id, 3);
    expect(await runsOf(id)).toMatchObject([
      { status: 'skipped', trigger: { payload: { missed: { ticks: [2, 1, 0].map(tick) } } } },
    ]);
  });

  it('owes nothing for the time that it was paused', async () => {
    const name = randomUUID();
    const id = await schedule({ catch_up: 'all' }, SAY_WHEN, { name, status: 'active' });
    await ok(api.patch(`/playbooks/${id}`, { status: 'paused' }));
    expect((await settled(id))[0].due_at).toBeNull();
    await ok(api.patch(`/playbooks/${id}`, { status: 'active' }));
    const [{ workspace_id }] = await settled(id);
    await cluster.sql(
      `UPDATE log.events SET time = $2
       WHERE stream = 'trigger-set' AND workspace_id = $1 AND version <= 2`,
      workspace_id,
      tick(3.5),
    );
    // Replicas keep the trigger set's history in memory.
    await cluster.restart();
    await rewind(id, 5);
    expect((await runsOf(id)).map(({ message }) => message)).toEqual([`For ${tick(4)}`]);
  });
});

describe('overlap', () => {
  const WAIT = [{ wait: '1d' }];

  it('queue holds a tick until the run before it has ended', async () => {
    const id = await schedule({ overlap: 'queue', catch_up: 'all' }, WAIT);
    await rewind(id, 2);
    const [first, second] = await eventually(async () => {
      const runs = await runsOf(id);
      return runs.length > 1 && runs[0].steps.length > 0 && runs;
    });
    expect(second).toMatchObject({ status: 'waiting', steps: [] });
    await ok(api.post(`/runs/${first.id}/cancel`));
    await eventually(async () => (await runIn(api, second.id, 'waiting')).steps.length > 0);
  });

  it('skip records a tick as skipped', async () => {
    const name = randomUUID();
    const id = await schedule({ overlap: 'skip' }, WAIT, { name });
    await rewind(id, 1);
    await eventually(async () => (await runsOf(id)).length === 1);
    // A second tick, an hour after the first, from an edit that is dated back to between them.
    const later = `0 ${new Date(LAST + HOUR).getUTCHours()} * * *`;
    await schedule({ overlap: 'skip', cron: later }, WAIT, { name });
    await cluster.sql(
      "UPDATE log.events SET time = $2 WHERE stream = 'trigger-set' AND workspace_id = $1",
      (await settled(id))[0].workspace_id,
      tick(0),
    );
    await cluster.restart();
    await rewind(id, 0);
    await eventually(async () =>
      expect(await runsOf(id)).toMatchObject([
        { status: 'waiting' },
        { status: 'skipped', message: expect.stringContaining('overlap is skip') },
      ]),
    );
  });
});

it("keeps a personal schedule in its user's zone, also when that changes", async () => {
  const id = await applySteps(api, SAY_WHEN, {
    trigger: { type: 'schedule', cron: '0 9 1 1 *', timezone: '{{ user.timezone }}' },
    scope: 'personal',
  });
  const user = {
    handle: 'noor',
    email: 'noor@example.com',
    role: 'member',
    timezone: 'Asia/Tokyo',
  };
  const { id: userId } = await ok(api.post('/users', user));
  const scopes = ['hub-protocol.read', 'hub-protocol.write'];
  const { key } = await ok(api.post('/keys', { kind: 'person', userId, scopes }));
  await ok(api.withKey(key).post(`/playbooks/${id}/opt-in`));
  const dueAt = async () =>
    (await settled(id)).find(({ user_id }) => user_id === userId).due_at.toISOString();
  expect(await dueAt()).toMatch(/-01-01T00:00/);
  await ok(api.patch('/users/noor', { timezone: 'America/Lima' }));
  expect(await dueAt()).toMatch(/-01-01T14:00/);
  expect(await runsOf(id)).toEqual([]);
});

it('fires no personal schedule of a disabled user, and owes them none afterwards', async () => {
  const trigger = { type: 'schedule', cron: CRON, timezone: 'UTC' };
  const id = await applySteps(api, SAY_WHEN, { trigger, scope: 'personal' });
  await ok((await addMember(api, 'noor', 'member')).api.post(`/playbooks/${id}/opt-in`));
  await ok(api.patch('/users/noor', { disabled: true }));
  await settled(id);
  await rewind(id, 1);
  expect(await runsOf(id)).toEqual([]);
  await ok(api.patch('/users/noor', { disabled: false }));
  expect(await runsOf(id)).toEqual([]);
  await rewind(id, 1);
  expect(await runsOf(id)).toHaveLength(1);
});
