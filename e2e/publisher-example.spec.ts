import { cpSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { launch } from '@playbus/local-servers';
import { CHECKOUT, eventually, runCommand, scratchFolder, startPlaybus } from './harness';
import { builtBin } from './harness/command';
import { logged } from './harness/inlet';

const above = scratchFolder();
const project = join(above, 'depot');

const node = (...args: string[]) => runCommand(process.execPath, args, { cwd: project });

// The example, with this run's build as its `playbus` and our other packages one folder up.
beforeAll(async () => {
  const installed = join(project, 'node_modules/playbus');
  mkdirSync(installed, { recursive: true });
  symlinkSync(join(CHECKOUT, 'node_modules'), join(above, 'node_modules'));
  for (const name of ['src', 'package.json', 'tsconfig.json'])
    cpSync(join(CHECKOUT, 'examples/publisher', name), join(project, name), { recursive: true });
  cpSync(join(CHECKOUT, 'package.json'), join(installed, 'package.json'));
  cpSync(join(dirname(await builtBin()), 'client'), join(installed, 'dist/client'), {
    recursive: true,
  });
});

it('gives `import` and `require` the same client', async () => {
  const script = `import { PlaybusClient } from 'playbus/client';
    import { createRequire } from 'node:module';
    console.log(PlaybusClient === createRequire(process.cwd() + '/')('playbus/client').PlaybusClient);`;
  expect(await node('--input-type=module', '--eval', script)).toMatchObject({ stdout: 'true\n' });
});

it('compiles against the shipped types, and publishes both ways', async () => {
  writeFileSync(
    join(project, 'src/misuse.mts'),
    `import type { PlaybusClient } from 'playbus/client';
     // @ts-expect-error An event's timestamp is text.
     export const time = async (client: PlaybusClient): Promise<number> => (await client.events.list()).items[0].timestamp;`,
  );
  expect(await node(join(CHECKOUT, 'node_modules/typescript/bin/tsc'))).toMatchObject({
    code: 0,
    stdout: '',
  });

  const playbus = await startPlaybus();
  try {
    const key = await playbus.cli([
      'key',
      'create',
      '--kind',
      'service',
      '--scope',
      'events.publish',
    ]);
    const { stdout } = await playbus.cli(['publisher', 'create']);
    const depot = await launch({
      program: process.execPath,
      args: ['dist/main.js'],
      folder: project,
      logFile: join(project, 'depot.log'),
      environment: {
        ...Object.fromEntries(
          stdout
            .trim()
            .split('\n')
            .map((line) => line.split('=')),
        ),
        PLAYBUS_URL: playbus.url,
        PLAYBUS_API_KEY: key.stdout.trim(),
        PORT: '0',
      },
    });
    try {
      const url = await eventually(() => /The depot is at (\S+)\n/.exec(depot.output())![1]);
      const post = async (path: string) =>
        (await fetch(`${url}/parcels/P-17/${path}`, { method: 'POST' })).json();
      const scan: any = await post('scans/Ghent');
      expect(await post('delivery')).toEqual({ id: 'delivered-P-17', duplicate: false });
      expect(await post('delivery')).toEqual({ id: 'delivered-P-17', duplicate: true });
      await logged(playbus.api, 'parcel.delivered', 1);
      expect(await logged(playbus.api, 'parcel.scanned', 1)).toMatchObject([
        { id: scan.id, data: { parcel: 'P-17', depot: 'Ghent' } },
      ]);
    } finally {
      if (depot.isRunning()) process.kill(depot.pid);
      await depot.exited;
    }
  } finally {
    await playbus.stop();
  }
});
