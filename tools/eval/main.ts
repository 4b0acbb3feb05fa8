// `npm run eval`: tries the copilot and the agents on the configured model, in a throwaway Playbus.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { PlaybusClient } from '@playbus/client';
import { runCommand } from '../../e2e/harness/command';
import { type Playbus, startPlaybus } from '../../e2e/harness/playbus';
import { scratchFolder } from '../../e2e/harness/scratch';
import { AGENT_TASKS } from './agent-tasks';
import { COPILOT_TASKS } from './copilot-tasks';

const NO_MODEL = `There is no model to try. Set PLAYBUS_MODEL to anthropic:<model> or openai:<model>, and
PLAYBUS_MODEL_KEY or, for a server of your own such as Ollama, PLAYBUS_MODEL_URL.`;

const TASKS = Object.entries({ ...COPILOT_TASKS, ...AGENT_TASKS });

async function countPasses({ url, adminKey: key }: Playbus): Promise<number> {
  let passes = 0;
  for (const [index, [name, task]] of TASKS.entries()) {
    const { id } = await new PlaybusClient({ url, key }).workspaces.create(`task-${index}`);
    const start = performance.now();
    const failure = await task(new PlaybusClient({ url, key, workspace: id })).then(
      () => undefined,
      (error: Error) => error.message,
    );
    const seconds = ((performance.now() - start) / 1000).toFixed(1);
    console.log(`${failure === undefined ? 'pass' : 'FAIL'}  ${name} (${seconds} s)`);
    if (failure === undefined) passes++;
    else console.log(failure.trim().replace(/^/gm, '      '));
  }
  return passes;
}

async function evaluate(folder: string): Promise<void> {
  const { PLAYBUS_MODEL, PLAYBUS_MODEL_URL = '', PLAYBUS_MODEL_KEY = '' } = process.env;
  if (!PLAYBUS_MODEL) throw new Error(NO_MODEL);
  const built = await runCommand(process.execPath, ['tools/build.mjs', folder]);
  if (built.code !== 0) throw new Error(built.stderr);
  const env = { PLAYBUS_MODEL, PLAYBUS_MODEL_URL, PLAYBUS_MODEL_KEY, PLAYBUS_ALLOW_HOSTS: '' };
  const playbus = await startPlaybus({ bin: join(folder, 'playbus.js'), env });
  // Its processes are in groups of their own, which Ctrl-C does not reach.
  process.once('SIGINT', () => void playbus.stop().finally(() => process.exit(130)));
  const passes = await countPasses(playbus).finally(() => playbus.stop());
  console.log(`\n${PLAYBUS_MODEL} passed ${passes} of ${TASKS.length} tasks.`);
  if (passes < TASKS.length) process.exitCode = 1;
}

const folder = scratchFolder();
process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
evaluate(folder).catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
