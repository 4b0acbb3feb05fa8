import { readdir, readFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { eachItem, PlaybusClient, PlaybusError } from '@playbus/client';
import {
  type SourceFile,
  stringifyJson,
  type TriggerDecision,
  type Workspace,
} from '@playbus/contracts';
import { print, printHeading, printJson } from '../output/print';
import { styled } from '../output/text';
import { loadHistory, startToday } from './demo-data/populate';
import { printRun } from './runs/show-run';
import { followRun } from './runs/watch-run';

const WORKSPACE = 'demo';
/** The bundle is in `dist`, beside `examples`. */
const EXAMPLES = join(__dirname, '..', 'examples');
const AUTOMATION = 'Reward a large order';
const PATIENCE_MS = 60_000;

/** Its id is fixed, so a repeat is a duplicate and shows the same run again. */
const SAMPLE = {
  id: 'sample-order',
  type: 'order.paid',
  data: { number: 'A-1042', customer: 'Noor Haddad', total: 640 },
};

const NEXT = [
  'automation list',
  `events publish order.paid '{"number":"A-1043","customer":"Ilse Brandt","total":2400}'`,
  'run list',
  `events why ${SAMPLE.id}`,
  'playbook run "Split a bill" --param total=180 --param people=4 --watch',
];

/** Loads a history and the examples, fires one, and prints its run and what to try next. Needs the operator's key. */
export async function runDemo(server: { url: string; key: string }, json?: boolean): Promise<void> {
  const { createdAt } = await demoWorkspace(new PlaybusClient(server));
  const client = new PlaybusClient({ ...server, workspace: WORKSPACE });
  const isNew = await loadHistory(client, createdAt);
  await loadExamples(client);
  if (isNew) await startToday(client);
  await client.events.publish(SAMPLE);
  const decision = await sampleDecision(client);
  const run = decision?.runId ? await followRun(client, decision.runId) : null;
  if (json) return printJson({ workspace: WORKSPACE, event: SAMPLE, run }, 0);

  print();
  print(`The workspace "${WORKSPACE}" has the examples and a month of made-up history.`);
  print('This sample event is in its log:');
  print('  ', styled('cyan', SAMPLE.type), ` ${stringifyJson(SAMPLE.data)}`);
  print();
  if (run) printRun(run);
  else print(`It started no run of "${AUTOMATION}". ${decision?.reason ?? ''}`);
  printHeading('Try next, in another terminal');
  for (const words of NEXT) print(`  ${ownCommand()} ${words} -w ${WORKSPACE}`);
  print();
}

async function demoWorkspace({ workspaces }: PlaybusClient): Promise<Workspace> {
  for await (const workspace of eachItem(workspaces.list))
    if (workspace.name.toLowerCase() === WORKSPACE) return workspace;
  return workspaces.create(WORKSPACE);
}

/** How the user's shell reaches this program: in a clone, `playbus` is not on the path. */
function ownCommand(): string {
  const [, script = ''] = process.argv;
  if (!script.endsWith('.js'))
    return process.env.npm_command === 'exec' ? 'npx playbus' : 'playbus';
  const path = relative('.', script);
  return `node ${/^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", `'\\''`)}'`}`;
}

/** Applies only the files that are new here, so that what the user has changed since stays. */
async function loadExamples(client: PlaybusClient): Promise<void> {
  const files: SourceFile[] = [];
  for (const name of await readdir(EXAMPLES)) {
    if (name.endsWith('.yaml'))
      files.push({ name, source: await readFile(join(EXAMPLES, name), 'utf8') });
  }
  const { results } = await client.apply(files, { dryRun: true });
  const fresh = files.filter(({ name }) =>
    results.every(({ file, outcome }) => file !== name || outcome === 'created'),
  );
  if (fresh.length > 0) await client.apply(fresh);
}

/** Waits until the trigger has seen the sample and, if it fired, until its run is recorded. */
async function sampleDecision(client: PlaybusClient): Promise<TriggerDecision | undefined> {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(50)) {
    const { decisions } = await client.events.decisions(SAMPLE.id);
    const decision = decisions.find(({ name }) => name === AUTOMATION);
    if (decision?.outcome === 'pending') continue;
    if (!decision?.runId) return decision;
    if (await client.runs.get(decision.runId).catch(ignore('run_not_found'))) return decision;
  }
  throw new Error('The sample event has not started its run after a minute.');
}

function ignore(code: string): (error: unknown) => void {
  return (error) => {
    if (!(error instanceof PlaybusError && error.code === code)) throw error;
  };
}
