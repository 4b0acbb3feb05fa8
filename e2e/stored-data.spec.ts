// What each release has stored must open, read the same, and carry on.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseJson } from '@playbus/contracts';
import pg from 'pg';
import { type Playbus, startPlaybus, startServers } from './harness';
import { TestClock } from './harness/clock';
import { carryOn } from './stored-data/carry-on';
import { type Fixture, MOCK_HOST } from './stored-data/fixture';
import { repeatedWrite } from './stored-data/scene';
import { readAll, startStage } from './stored-data/stage';

const FIXTURES = join(__dirname, 'stored-data', 'fixtures');

it.each(readdirSync(FIXTURES))('opens the data of %s', async (version) => {
  const [stage, servers] = await Promise.all([startStage(), startServers()]);
  const read = (name: string) =>
    readFileSync(join(FIXTURES, version, name), 'utf8').replaceAll(MOCK_HOST, stage.mock.host);
  const { madeAt, env, scene, answers } = parseJson(read('fixture.json')) as unknown as Fixture;
  const clock = new TestClock(servers.folder, Date.parse(madeAt));
  // By PostgreSQL's clock its webhook delivery is long overdue, and would soon run out of attempts.
  stage.mock.answer(() => ({}));
  let playbus: Playbus | undefined;
  try {
    const database = new pg.Client(servers.databaseUrl);
    await database.connect();
    await database.query(read('dump.sql')).finally(() => database.end());
    playbus = await startPlaybus({
      env: {
        ...env,
        ...stage.env,
        ...clock.env,
        PLAYBUS_DATABASE_URL: servers.databaseUrl,
        PLAYBUS_NATS_URL: servers.natsUrl,
        PLAYBUS_PUBLIC_URL: 'https://playbus.example',
      },
    });
    // A later release may add fields.
    expect(await readAll(playbus.api, Object.keys(answers))).toMatchObject(answers);
    expect(await playbus.cli(['rebuild', '--dry-run'])).toMatchObject({ code: 0 });
    expect(await repeatedWrite(playbus.api)).toBe(scene.writtenId);
    await carryOn(playbus, scene, stage, clock, servers.databaseUrl);
  } finally {
    await playbus?.stop();
    await Promise.all([servers.stop(), stage.stop()]);
  }
});
