import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Finding } from '@playbus/contracts';
import { parse } from 'yaml';
import { CHECKOUT, eventually, type MockServer, startMockServer } from './harness';
import { type Cluster, startWithReplicas } from './harness/cluster';
import { applySteps, ended, graph, launch, ok, runIn, trigger } from './harness/flows';

let cluster: Cluster;
let mock: MockServer;

const read = (path: string) => readFileSync(join(CHECKOUT, path), 'utf8');

async function metrics(): Promise<Record<string, number>> {
  const { text } = await cluster.playbus.api.get('/metrics');
  const samples = [...text.matchAll(/^([^#\n]+) (\S+)$/gm)];
  return Object.fromEntries(samples.map(([, name, value]) => [name, Number(value)]));
}

async function doctor() {
  const { code, stdout } = await cluster.playbus.cli(['doctor', '--json']);
  const findings: Finding[] = JSON.parse(stdout).findings;
  return { code, ...Object.fromEntries(findings.map((finding) => [finding.check, finding])) };
}

beforeAll(async () => {
  mock = await startMockServer(({ path }) => ({ status: path === '/gone' ? 404 : 200 }));
  cluster = await startWithReplicas();
});

afterAll(() => Promise.all([cluster?.stop(), mock?.stop()]));

it("opens /metrics and the diagnosis to the operator's key, and to no other", async () => {
  const { api } = cluster.playbus;
  const { key } = await ok(api.post('/keys', { kind: 'person', scopes: ['admin'] }));
  for (const other of [undefined, 'a-guess', key])
    expect((await api.withKey(other).get('/metrics')).status).toBe(401);
  expect((await api.withKey(key).get('/diagnosis')).status).toBe(403);
  const { status, headers } = await api.get('/metrics');
  expect([status, headers.get('content-type')]).toEqual([200, expect.stringMatching(/^text\/pl/)]);
});

it('finds nothing wrong with a sound Playbus', async () => {
  const sound = ['node', 'settings', 'gateway', 'postgres', 'postgres.durability', 'nats'];
  sound.push('nats.jetstream', 'secret-key', 'services', 'lag', 'dead-letters', 'runs', 'clock');
  expect(await doctor()).toMatchObject({
    ...Object.fromEntries(sound.map((check) => [check, { status: 'ok' }])),
    code: 0,
    mail: { status: 'note' },
    model: { status: 'note' },
  });
});

it('counts runs, steps, approvals and answers', async () => {
  const { api } = cluster.playbus;
  for (const path of ['/here', '/here', '/gone'])
    await ended(api, await trigger(api, graph([['call', 'fetch', { url: mock.url + path }]])));
  await runIn(api, await trigger(api, graph([['nap', 'delay', { duration: '1h' }]])), 'waiting');
  const gated = await applySteps(api, [{ approve: 'Water the ferns?' }]);
  await runIn(api, await launch(api, gated), 'waiting_for_approval');
  await api.get('/runs/none');
  expect(await metrics()).toMatchObject({
    'playbus_runs_finished_total{status="completed"}': 2,
    'playbus_runs_finished_total{status="failed"}': 1,
    'playbus_runs{status="running"}': 0,
    'playbus_runs{status="waiting"}': 1,
    'playbus_runs{status="waiting_for_approval"}': 1,
    'playbus_step_duration_seconds_count{verb="http.request",outcome="done"}': 2,
    'playbus_step_duration_seconds_count{verb="http.request",outcome="failed"}': 1,
    playbus_approvals_waiting: 1,
    'playbus_http_responses_total{status="404"}': 1,
    'playbus_service_up{service="execution"}': 1,
  });
  expect(mock.requests.map(({ headers }) => headers.traceparent)).toEqual([...Array(3)]);
});

it('has every metric that the alerts and the dashboard name, and a section for each alert', async () => {
  type Rule = { alert: string; expr: string; annotations: { runbook_url: string } };
  const rules: Rule[] = parse(read('deploy/prometheus/alerts.yml')).groups[0].rules;
  const queries = [
    ...rules.map(({ expr }) => expr),
    ...(read('deploy/grafana/playbus.json').match(/"(expr|query)": .*/g) ?? []),
  ];
  const named = new Set(queries.join().match(/\b(playbus|process|nodejs)_\w+/g));
  const served = Object.keys(await metrics()).map((sample) => sample.replace(/\{.*/, ''));
  expect(named.size).toBeGreaterThan(15);
  expect([...named].filter((name) => !served.includes(name))).toEqual([]);
  const docs = read('docs/operations.md');
  for (const name of served.filter((one) => one.startsWith('playbus_')))
    expect(read('docs/monitoring.md')).toContain(name.replace(/_(bucket|sum|count)$/, ''));
  for (const { alert, annotations } of rules) {
    expect(annotations.runbook_url).toBe(`docs/operations.md#${alert.toLowerCase()}`);
    expect(docs).toContain(`\n### ${alert}\n`);
  }
});

it('reports lag, dead letters and stuck runs, and the doctor says how to mend them', async () => {
  const { api } = cluster.playbus;
  await ok(api.post('/events', { type: 'fern.noticed', subjectId: 'old' }));
  const event = "FROM log.events WHERE subject_id = 'old'";
  await cluster.sql(
    "UPDATE log.events SET time = now() - interval '10 min' WHERE subject_id = 'old'",
  );
  await cluster.sql(`INSERT INTO log.outbox (id, consumer, positions, due_at)
    SELECT gen_random_uuid(), 'notifications', ARRAY[position], now() + interval '1h' ${event}`);
  await cluster.sql(`INSERT INTO log.dead_letters (workspace_id, consumer, position, error)
    SELECT workspace_id, 'triggering', position, 'Planted' ${event}`);
  // The run's timer is overdue, and a trigger keeps every replica from claiming it.
  const [{ id }] = await cluster.sql("SELECT id FROM execution.runs WHERE status = 'waiting'");
  await cluster.sql(`
    CREATE FUNCTION keep_row() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
    UPDATE execution.runs SET wake_at = now() - interval '5 min' WHERE id = '${id}';
    CREATE TRIGGER frozen BEFORE UPDATE ON execution.runs FOR EACH ROW EXECUTE FUNCTION keep_row();
    ALTER DATABASE postgres SET synchronous_commit = off`);

  await eventually(async () =>
    expect(await metrics()).toMatchObject({
      'playbus_consumer_lag_events{consumer="notifications"}': 1,
      'playbus_consumer_lag_events{consumer="triggering"}': 0,
      'playbus_consumer_lag_seconds{consumer="triggering"}': 0,
      'playbus_dead_letters{consumer="triggering"}': 1,
      playbus_runs_overdue: 1,
    }),
  );
  const lag = (await metrics())['playbus_consumer_lag_seconds{consumer="notifications"}'];
  expect(lag).toBeGreaterThanOrEqual(600);
  expect(await doctor()).toMatchObject({
    code: 1,
    lag: { status: 'fault', message: expect.stringMatching(/^notifications is \d+ s behind/) },
    'dead-letters': { status: 'warning', remedy: expect.stringContaining('dead-letters list') },
    runs: { status: 'fault', message: expect.stringContaining(id) },
    'postgres.durability': { status: 'fault', remedy: expect.stringContaining('commit = on') },
  });
});

it('leaves out the gauges that it cannot read, and serves the rest', async () => {
  await cluster.sql('ALTER TABLE governance.proposals RENAME TO mislaid');
  const served = await metrics();
  expect(served).not.toHaveProperty('playbus_approvals_waiting');
  expect(served).toMatchObject({
    'playbus_metrics_source_up{source="approvals"}': 0,
    'playbus_metrics_source_up{source="runs"}': 1,
  });
});
