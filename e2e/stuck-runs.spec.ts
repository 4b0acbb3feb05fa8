import type { Finding } from '@playbus/contracts';
import { eventually } from './harness';
import { type Cluster, startWithReplicas } from './harness/cluster';
import { applySteps, ended, launch, ok } from './harness/flows';

let cluster: Cluster;

beforeAll(async () => {
  cluster = await startWithReplicas();
});
afterAll(() => cluster.stop());

it('counts a run as stuck while every claim of it fails', async () => {
  const { sql, playbus } = cluster;
  const { api } = playbus;
  const verdict = async () =>
    (await ok(api.get('/diagnosis'))).findings.find(({ check }: Finding) => check === 'runs');
  const claimAgain = async () => {
    await sql(`UPDATE execution.runs SET wake_at = now() WHERE wake_at IS NOT NULL`);
    await eventually(
      async () => (await sql('SELECT FROM execution.runs WHERE wake_at <= now()')).length === 0,
    );
  };
  // The run's start and its session's are let through, and nothing after them.
  await sql(`ALTER TABLE log.events ADD CONSTRAINT damage
    CHECK (stream NOT LIKE 'run:%' OR version <= 2) NOT VALID`);
  const id = await launch(api, await applySteps(api, [{ wait: '1s' }]));
  await eventually(async () => (await sql('SELECT FROM execution.failing_runs')).length === 1);

  await sql(`UPDATE execution.failing_runs SET since = since - interval '2 minutes'`);
  await claimAgain();
  expect(await verdict()).toMatchObject({ status: 'fault', message: expect.stringContaining(id) });

  await sql('ALTER TABLE log.events DROP CONSTRAINT damage');
  await claimAgain();
  expect(await ended(api, id)).toMatchObject({ status: 'completed' });
  expect(await verdict()).toMatchObject({ status: 'ok' });
});
