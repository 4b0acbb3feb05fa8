import { statSync } from 'node:fs';
import { type PlaybusClient, PlaybusError } from '@playbus/client';
import {
  SIMULATED_OUTCOMES,
  type SimulatedAction,
  type SimulatedChange,
  type SimulatedOutcome,
  type Simulation,
  type SimulationSummary,
  type SimulationWish,
} from '@playbus/contracts';
import { type Command, Option } from 'commander';
import { localTime, status } from '../../output/format';
import { print, warn } from '../../output/print';
import { jsonObject, time, wholeNumber } from '../arguments';
import { showProblems } from '../files/show-problems';
import { readSourceFiles } from '../files/source-files';
import { listCommand, type Reader } from '../list-command';
import { type Invocation, serverCommand } from '../server-command';
import { ACTION_COLUMNS, CHANGE_COLUMNS, nameOf, SHOWN, showSimulation } from './show-simulation';

interface SimulateOptions {
  days?: number;
  until?: string;
  timezone?: string;
  name?: string;
  saved?: number;
  compare?: boolean;
  compareWith?: number;
  mocks?: SimulationWish['mocks'];
}

export function addSimulationCommands(program: Command): void {
  serverCommand(
    program
      .command('simulate')
      .description('show what a playbook or an automation would have done in the last days')
      .argument('<file|name>', 'a definition file, - for standard input, or a saved name or id')
      .option('--days <number>', 'how many days (default: 30)', wholeNumber)
      .option(
        '--until <time>',
        'the end of those days, such as 2027-01-31 or 7d (default: now)',
        time,
      )
      .option('--timezone <zone>', "where the report's days begin (default: your user's)")
      .option('--name <name>', 'which definition, if the file has several')
      .option('--saved <version>', 'an earlier version of a saved one', wholeNumber)
      .option(
        '--compare',
        'compare a file with the saved version, or a version with the one before',
      )
      .option('--compare-with <version>', 'compare with this saved version', wholeNumber)
      .option('--mocks <json>', 'by step id, what outside calls and agents give', jsonObject),
    simulate,
  );
  addFollowing(program.command('simulation').description('list, read and cancel simulations'));
}

async function simulate(invocation: Invocation<SimulateOptions>, subject: string): Promise<void> {
  const { client, options } = invocation;
  const { id } = await start(invocation, subject);
  const cancel = (): void => void client.simulations.cancel(id).catch(() => undefined);
  process.once('SIGINT', cancel);
  let shown = 0;
  const simulation = await client.simulations.finished(id, ({ progress, events }) => {
    const tenths = Math.floor(progress * 10);
    if (tenths > shown && !options.json) warn(`${tenths * 10}% of the period, ${events} events`);
    shown = Math.max(shown, tenths);
  });
  process.off('SIGINT', cancel);
  if (simulation.error) throw new Error(`The simulation failed. ${simulation.error}`);
  if (simulation.status === 'cancelled') process.exitCode = 1;
  await report(invocation, simulation);
}

async function start(
  { client, options }: Invocation<SimulateOptions>,
  subject: string,
): Promise<SimulationSummary> {
  const { days, until, timezone, name, saved: version, compare, compareWith, mocks } = options;
  const wish = {
    days,
    until,
    timezone,
    name,
    version,
    compare,
    compareVersion: compareWith,
    mocks,
  };
  const isFile =
    subject === '-' ||
    /\.(ya?ml|json)$/i.test(subject) ||
    statSync(subject, { throwIfNoEntry: false })?.isFile();
  if (!isFile) return startSaved(client, subject, wish);
  const files = readSourceFiles([subject]);
  try {
    return await client.simulations.start({
      ...wish,
      source: files[0]?.source,
      fileName: files[0]?.name,
    });
  } catch (error) {
    if (error instanceof PlaybusError && error.code === 'invalid_definition' && !options.json)
      showProblems(error.problems, files);
    throw error;
  }
}

async function startSaved(
  client: PlaybusClient,
  reference: string,
  wish: SimulationWish,
): Promise<SimulationSummary> {
  for (const kind of ['playbook', 'automation']) {
    try {
      return await client.simulations.start({ ...wish, [`${kind}Id`]: reference });
    } catch (error) {
      if (!(error instanceof PlaybusError) || error.code !== `${kind}_not_found`) throw error;
    }
  }
  throw new Error(`There is no file, playbook or automation "${reference}".`);
}

async function report({ client, answer }: Invocation, simulation: Simulation): Promise<void> {
  const changes = simulation.comparison
    ? (await client.simulations.changes(simulation.id, { limit: SHOWN })).items
    : [];
  answer(simulation, () => showSimulation(simulation, changes));
}

function addFollowing(group: Command): void {
  const one = (name: string, description: string): Command =>
    group.command(name).description(description).argument('<id>');
  listCommand<SimulationSummary, unknown>(group.command('list').description('list simulations'), {
    plural: 'simulations',
    reader: ({ client }): Reader<SimulationSummary> =>
      client.simulations.list.bind(client.simulations),
    columns: {
      id: ({ id }) => id,
      of: ({ definition }) => nameOf(definition),
      days: ({ days }) => String(days),
      status: (simulation) => status(simulation.status),
      started: ({ createdAt }) => localTime(createdAt),
    },
  });
  serverCommand(one('show', "show a simulation's report"), async (invocation, id: string) =>
    report(invocation, await invocation.client.simulations.get(id)),
  );
  serverCommand(one('cancel', 'cancel a simulation'), async ({ client, answer }, id: string) =>
    answer(await client.simulations.cancel(id), () => print('Cancelled.')),
  );
  const actions = one('actions', "list a simulation's drafts and other actions").addOption(
    new Option('--outcome <outcome>', 'only these').choices(SIMULATED_OUTCOMES),
  );
  listCommand<SimulatedAction, { outcome?: SimulatedOutcome }>(actions, {
    plural: 'actions',
    reader:
      ({ client, options: { outcome } }): Reader<SimulatedAction> =>
      (paging) =>
        client.simulations.actions(actions.args[0] ?? '', { outcome, ...paging }),
    columns: ACTION_COLUMNS,
  });
  const changes = one('changes', 'list what differs between the two versions of a comparison');
  listCommand<SimulatedChange, unknown>(changes, {
    plural: 'changes',
    reader:
      ({ client }): Reader<SimulatedChange> =>
      (paging) =>
        client.simulations.changes(changes.args[0] ?? '', paging),
    columns: CHANGE_COLUMNS,
  });
}
