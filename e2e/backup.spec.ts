import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runningDatabase } from '@playbus/local-servers';
import pg from 'pg';
import { eventually, scratchFolder, startPlaybus } from './harness';
import { atRest } from './harness/at-rest';
import { TestClock } from './harness/clock';
import { builtBin } from './harness/command';
import { Playbus } from './harness/playbus';
import { carryOn } from './stored-data/carry-on';
import { type Scene, setScene, TOKEN } from './stored-data/scene';
import { readAll, type Stage, startStage } from './stored-data/stage';

const shelf = scratchFolder();
const [file, keys] = [join(shelf, 'night.dump'), join(shelf, 'keys')];
let stage: Stage;
let original: Playbus;
let restored: Playbus | undefined;
let scene: Scene;
let answers: Record<string, unknown>;

/** Runs a statement on the original's server, and gives the URL of a database there. */
async function inDatabase(name: string, sql: string) {
  const url = (runningDatabase(original.dataFolder) ?? '').replace(/postgres$/, name);
  const client = new pg.Client(url);
  await client.connect();
  const { rows } = await client.query(sql).finally(() => client.end());
  return { url, rows };
}

async function refusal(args: string[], env = {}) {
  const { code, stderr } = await original.cli(args, { env });
  expect(code).toBe(1);
  return stderr;
}

beforeAll(async () => {
  stage = await startStage();
  original = await startPlaybus({ env: stage.env });
  scene = await setScene(original.api, stage.mock.url);
  await atRest(runningDatabase(original.dataFolder) ?? '');
  answers = await readAll(
    original.api,
    scene.reads.filter((path) => !path.includes('webhook-sources')),
  );
});

afterAll(() => Promise.all([original?.stop(), restored?.stop(), stage?.stop()]));

it('backs up a running Playbus to a private file without its key', async () => {
  const { stdout, stderr } = await original.cli(['backup', file, '--keys', keys]);
  expect(stdout + stderr).toContain(`does not hold the secret key, which is in ${keys}/secret-key`);
  expect(readdirSync(shelf)).toEqual(['keys', 'night.dump']);
  for (const path of [file, join(keys, 'secret-key')])
    expect(statSync(path).mode & 0o777).toBe(0o600);
  expect(readFileSync(file, 'latin1')).not.toContain(TOKEN);
  expect(await refusal(['backup', join(keys, 'admin-key')])).toContain('exists, and is no backup');
});

it('refuses a bad file, key or folder, and leaves nothing', async () => {
  const data = ['--data', join(shelf, 'new')];
  const cut = join(shelf, 'cut.dump');
  writeFileSync(cut, readFileSync(file).subarray(0, -30));
  const said = await Promise.all([
    refusal(['restore', join(keys, 'admin-key'), ...data]),
    refusal(['restore', file, ...data]),
    refusal(['restore', file, '--data', keys, '--keys', keys]),
    refusal(['restore', cut, ...data, '--keys', keys]),
  ]);
  expect(said).toEqual(
    [
      'is not a backup of Playbus',
      'does not hold its secret key',
      'is not an empty folder',
      'is cut off or damaged',
    ].map((text) => expect.stringContaining(text)),
  );
  expect(readdirSync(shelf)).toEqual(['cut.dump', 'keys', 'night.dump']);
});

it('restores into an empty database by URL, with the right key or none', async () => {
  await inDatabase('postgres', 'CREATE DATABASE copy');
  const env = { PLAYBUS_DATABASE_URL: (await inDatabase('copy', 'SELECT')).url };
  expect(await refusal(['restore', file], { ...env, PLAYBUS_SECRET_KEY: 'ab'.repeat(32) })).toMatch(
    /PLAYBUS_SECRET_KEY is not the secret key of this backup.*--lost-key/,
  );
  expect(await original.cli(['restore', file, '--lost-key'], { env })).toMatchObject({ code: 0 });
  expect((await inDatabase('copy', 'SELECT FROM vault.keys')).rows).toEqual([]);
  expect((await inDatabase('copy', 'SELECT FROM definitions.secrets')).rows).toHaveLength(1);
  expect(await refusal(['restore', file, '--keys', keys], env)).toContain('is not empty');
  expect(await original.cli(['backup', join(shelf, 'copy.dump')], { env })).toMatchObject({
    code: 0,
  });
});

it('backs up a folder after a crash, and carries on every waiting run from a backup', async () => {
  await original.kill();
  const cold = join(shelf, 'cold.dump');
  const clock = new TestClock(scratchFolder());
  const copy = new Playbus(await builtBin(), { ...stage.env, ...clock.env });
  restored = copy;
  const results = await Promise.all([
    original.cli(['backup', cold, '--data', original.dataFolder]),
    copy.cli(['restore', file, '--data', copy.dataFolder, '--keys', keys]),
  ]);
  expect(results).toMatchObject([{ code: 0 }, { code: 0 }]);
  expect(statSync(cold).size).toBeGreaterThan(statSync(file).size * 0.9);
  await eventually(() => original.serverPids().length === 0);

  await copy.restart();
  expect(copy.adminKey).toBe(original.adminKey);
  expect(await readAll(copy.api, Object.keys(answers))).toEqual(answers);
  await carryOn(copy, scene, stage, clock, runningDatabase(copy.dataFolder) ?? '');
});
