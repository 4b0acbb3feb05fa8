import pg from 'pg';
import {
  eventually,
  type MockServer,
  type Playbus,
  startMockServer,
  startPlaybus,
} from './harness';
import { atRest } from './harness/at-rest';
import { applySteps, ended, launch, ok, runIn } from './harness/flows';

let playbus: Playbus;
let mock: MockServer;
let database: pg.Client;
let waitingRun: string;
let paths: string[];

const rebuild = async (...args: string[]) => {
  const { code, stdout } = await playbus.cli(['rebuild', ...args, '--json']);
  const tables = JSON.parse(stdout).rebuilds.flatMap(({ service, tables }) =>
    tables.map((table) => ({ ...table, table: `${service}.${table.table}` })),
  );
  return { code, tables, wrong: tables.filter((t) => t.missing + t.different + t.extra > 0) };
};
async function answers() {
  await atRest(playbus.servers!.databaseUrl);
  return Promise.all(paths.map(async (path) => [path, await ok(playbus.api.get(path))]));
}

beforeAll(async () => {
  [playbus, mock] = await Promise.all([startPlaybus({ separate: true }), startMockServer()]);
  database = new pg.Client(playbus.servers!.databaseUrl);
  await database.connect();
  const { api } = playbus;
  const boat = (title: string) =>
    ok(
      api.post('/entities', {
        profileSlug: 'boat',
        title,
        properties: { metres: 9, email: 'a@example.com' },
      }),
    );
  const [tug, barge, wreck] = await Promise.all(['Tug', 'Barge', 'Wreck'].map(boat));
  await ok(
    api.patch(`/entities/${tug.id}`, { properties: { metres: 12, hull: 9007199254740993n } }),
  );
  await ok(
    api.post('/relations', { sourceEntityId: tug.id, targetEntityId: barge.id, type: 'tows' }),
  );
  await ok(api.delete(`/entities/${wreck.id}`));
  await ok(api.post('/users', { handle: 'pilot', email: 'pilot@example.com', role: 'member' }));
  const call = { tool: 'fetch', method: 'POST', url: `${mock.url}/berth` };
  const done = await launch(
    api,
    await applySteps(api, [call, { tool: 'notify_user', title: 'Berthed' }]),
  );
  const failed = await launch(api, await applySteps(api, [{ fail: 'No berth.' }]));
  const asking = await launch(api, await applySteps(api, [{ ask: 'Which berth?', into: 'berth' }]));
  waitingRun = await launch(
    api,
    await applySteps(api, [{ approve: 'Cast off?' }, { end: 'Gone.' }]),
  );
  await Promise.all([
    ended(api, done),
    ended(api, failed),
    runIn(api, asking, 'waiting_for_input'),
    runIn(api, waitingRun, 'waiting_for_approval'),
  ]);
  await eventually(async () => (await ok(api.get('/notifications'))).total >= 2);
  paths = [
    ...[
      'entities',
      'relations',
      'runs',
      'playbooks',
      'actions',
      'questions',
      'users',
      'focus-sessions',
    ].map((list) => `/${list}`),
    '/proposals?status=all',
    `/entities?asOf=${tug.updatedAt}`,
    `/entities?profileSlug=boat&filter=${encodeURIComponent('metres > 10')}`,
    `/runs/${done}`,
  ];
});
afterAll(async () => {
  await database.end();
  await Promise.all([playbus.stop(), mock.stop()]);
});

it('finds every table equal to the log, also while runs write to them', async () => {
  const busy = await applySteps(playbus.api, [{ tool: 'create_task', title: 'Coil the ropes' }]);
  const runs: string[] = [];
  let checking = true;
  const load = (async () => {
    while (checking && runs.length < 40) runs.push(await launch(playbus.api, busy));
  })();
  const { code, tables, wrong } = await rebuild('--dry-run').finally(() => (checking = false));
  await load;
  await Promise.all(runs.map((id) => ended(playbus.api, id)));
  expect({ code, wrong }).toEqual({ code: 0, wrong: [] });
  expect(tables).toContainEqual(expect.objectContaining({ table: 'entities.relations', rows: 1 }));
});

it('names damaged rows on a dry run, and mends them otherwise', async () => {
  const before = await answers();
  await database.query(`
    UPDATE entities.entities SET title = 'Dinghy' WHERE title = 'Tug';
    DELETE FROM entities.relations;
    INSERT INTO entities.listings SELECT (jsonb_populate_record(listing, '{"entity_id": "ghost"}')).*
      FROM entities.listings AS listing LIMIT 1`);
  const found = await rebuild('entities', '--dry-run');
  expect(found.code).toBe(1);
  expect(found.wrong).toMatchObject([
    { table: 'entities.entities', different: 1 },
    { table: 'entities.listings', extra: 1 },
    { table: 'entities.relations', missing: 1 },
  ]);
  expect(await answers()).not.toEqual(before);
  expect(await rebuild('entities')).toMatchObject({ code: 0, wrong: found.wrong });
  expect(await answers()).toEqual(before);
  expect((await rebuild('entities', '--dry-run')).wrong).toEqual([]);
});

it('gives the same answers after every table was emptied, and repeats no action', async () => {
  const before = await answers();
  const { tables } = await rebuild('--dry-run');
  // TRUNCATE would lock them one by one, and could deadlock with a service's poll of two.
  const ignoreForeignKeys = 'SET LOCAL session_replication_role = replica';
  const deletions = tables.map(({ table }) => `DELETE FROM ${table}`);
  await database.query([ignoreForeignKeys, ...deletions].join(';'));
  expect((await rebuild()).code).toBe(0);
  expect(await answers()).toEqual(before);
  const { proposals } = await ok(playbus.api.get('/proposals'));
  await ok(playbus.api.post(`/proposals/${proposals[0].id}/approve`));
  expect(await ended(playbus.api, waitingRun)).toMatchObject({ message: 'Gone.' });
  expect(mock.requests).toHaveLength(1);
});

it('runs one at a time, and reports one that was cut off as failed', async () => {
  await database.query('BEGIN; LOCK definitions.versions');
  await ok(playbus.api.post('/rebuilds', { service: 'definitions' }));
  const second = await playbus.api.post('/rebuilds', { service: 'definitions' });
  expect(second).toMatchObject({ status: 409, body: { code: 'rebuild_running' } });
  await database.query(`SELECT pg_terminate_backend(pid) FROM pg_locks
    WHERE locktype = 'advisory' AND database = (SELECT oid FROM pg_database WHERE datname = current_database());
    ROLLBACK`);
  await eventually(
    async () => (await ok(playbus.api.get('/rebuilds/definitions'))).status === 'failed',
  );
  expect((await rebuild('definitions')).code).toBe(0);
});
