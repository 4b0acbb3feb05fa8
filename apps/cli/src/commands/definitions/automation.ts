import type { Language } from '@playbus/client';
import { type JsonObject, TEST_RUN_WARNING } from '@playbus/contracts';
import type { Command } from 'commander';
import { print, printHeading, printRows, warn } from '../../output/print';
import { styled } from '../../output/text';
import { jsonObject } from '../arguments';
import { watchRun } from '../runs/watch-run';
import { type Invocation, serverCommand } from '../server-command';
import { addBrowsing } from './browse';
import { addCreation } from './create-automation';
import { addOptIn } from './opt-in';
import { addSwitches } from './switches';

export function addAutomationCommands(program: Command): void {
  const group = program
    .command('automation')
    .description('create, inspect, switch and start automations');
  addBrowsing(group, 'automation');
  addCreation(group);
  addOptIn(group, 'automation');
  addSwitches(group, 'automation');

  serverCommand(
    group
      .command('trigger <name|id>')
      .description('start a run now')
      .option('--payload <json>', 'what the flow reads as trigger.payload', jsonObject)
      .option('--test', 'mark the run as a test; its actions are real')
      .option('--watch', 'print its steps until it ends'),
    trigger,
  );

  serverCommand(
    group.command('schema').description('list the triggers and steps; --json adds their schemas'),
    async ({ client, answer }) => answer(await client.automations.schema(), printLanguage),
  );
}

function printLanguage({ triggerTypes, nodeTypes }: Language): void {
  print(styled('bold', 'Triggers'));
  printRows(
    Object.entries(triggerTypes).map(([type, { schema }]) => [
      type,
      String(schema.description ?? ''),
    ]),
    '  ',
  );
  printHeading('Steps');
  printRows(
    Object.entries(nodeTypes).map(([type, { summary }]) => [type, summary]),
    '  ',
  );
}

async function trigger(
  invocation: Invocation<{ payload?: JsonObject; test?: boolean; watch?: boolean }>,
  reference: string,
): Promise<void> {
  const { client, options, answer } = invocation;
  if (options.test) warn(TEST_RUN_WARNING);
  const started = await (options.test
    ? client.trials.testAutomation(reference, options.payload)
    : client.automations.trigger(reference, options.payload));
  if (!(options.watch && options.json)) {
    answer(started, ({ runId }) => print(`Started the run ${runId}.`));
  }
  if (options.watch) await watchRun(invocation, started.runId);
}
