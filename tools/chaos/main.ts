// `npm run chaos`: a seeded load on replicas under faults, and a verdict on each guarantee.
import { rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { runCommand } from '../../e2e/harness/command';
import { scratchFolder } from '../../e2e/harness/scratch';
import { check } from './checker';
import { Experiment } from './experiment';
import { makePlan } from './plan';
import { slowRecoveries } from './recovery';
import { report } from './report';

function wholeNumber(option: string, text: string): number {
  if (!/^\d{1,7}$/.test(text)) throw new Error(`--${option} takes a whole number, not "${text}".`);
  return Number(text);
}

async function build(folder: string): Promise<string> {
  const { code, stderr } = await runCommand(process.execPath, ['tools/build.mjs', folder]);
  if (code !== 0) throw new Error(stderr);
  return join(folder, 'playbus.js');
}

async function main(): Promise<number> {
  const { seed, events, faults, bin } = parseArgs({
    args: process.argv.slice(2),
    options: {
      seed: { type: 'string', default: '1' },
      events: { type: 'string', default: '20000' },
      faults: { type: 'string', default: '30' },
      bin: { type: 'string' },
    },
  }).values;
  const plan = makePlan(
    wholeNumber('seed', seed),
    wholeNumber('events', events),
    wholeNumber('faults', faults),
  );
  const folder = scratchFolder();
  console.error(`The logs are in ${folder}, which stays unless the seed passes.`);
  const experiment = await Experiment.prepare(
    bin ? resolve(bin) : await build(join(folder, 'dist')),
    folder,
  );
  // The processes end with this one, but a paused one would not notice.
  process.once('exit', () =>
    experiment.installation.processes.forEach((each) => each.signal('SIGKILL')),
  );
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(130));
  const start = Date.now();
  const evidence = await experiment.run(plan).finally(() => experiment.stop());
  const verdicts = {
    ...check(evidence),
    'work flows within 30 s of each fault': slowRecoveries(evidence),
  };
  console.log(report(evidence, verdicts, Date.now() - start));
  if (Object.values(verdicts).flat().length > 0) return 1;
  rmSync(folder, { recursive: true, force: true });
  return 0;
}

void main()
  .catch((error: Error) => (console.error(error.message), 2))
  .then((code) => process.exit(code));
