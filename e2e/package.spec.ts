import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CHECKOUT, eventually, runCommand, scratchFolder, startPlaybus } from './harness';

async function npm(cwd: string, ...args: string[]) {
  const { code, stdout, stderr } = await runCommand('npm', args, { cwd, env: process.env });
  if (code !== 0) throw new Error(stderr);
  return stdout.trim();
}

const automation = {
  name: 'Weigh the crates',
  status: 'active',
  triggerType: 'event',
  triggerConfig: { eventPattern: 'pallet.loaded' },
  flowDefinition: {
    nodes: [
      { id: 'start', type: 'trigger', data: { triggerType: 'event' } },
      {
        id: 'weigh',
        type: 'compute',
        data: { operation: 'multiply', left: '{{trigger.payload.data.crates}}', right: 12 },
      },
    ],
    edges: [{ id: 'only', source: 'start', target: 'weigh' }],
  },
};

it('runs an event to its end from the packed package, installed elsewhere', async () => {
  const project = scratchFolder();
  writeFileSync(join(project, 'package.json'), '{}');
  const packed = await npm(CHECKOUT, 'pack', '--pack-destination', project);
  const tarball = packed.split('\n').at(-1);
  await npm(
    project,
    'install',
    '--prefer-offline',
    '--ignore-scripts',
    '--no-audit',
    `./${tarball}`,
  );

  const playbus = await startPlaybus({ bin: join(project, 'node_modules/.bin/playbus') });
  try {
    const { api } = playbus;
    expect((await api.post('/automations/create', automation)).status).toBe(200);
    await api.post('/events', { type: 'pallet.loaded', data: { crates: 4 } });
    const id = await eventually(
      async () => (await api.get('/runs?status=completed')).body.runs[0].id,
    );
    expect((await api.get(`/runs/${id}`)).body.steps.at(-1)).toMatchObject({
      nodeId: 'weigh',
      output: { result: 48 },
    });
  } finally {
    await playbus.stop();
  }
}, 300_000);
