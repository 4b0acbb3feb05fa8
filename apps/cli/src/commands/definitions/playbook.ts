import type { JsonObject } from '@playbus/contracts';
import type { Command } from 'commander';
import { print } from '../../output/print';
import { jsonObject, list, namedValues } from '../arguments';
import { watchRun } from '../runs/watch-run';
import { type Invocation, serverCommand } from '../server-command';
import { addBrowsing } from './browse';
import { addOptIn } from './opt-in';
import { addButtons, addWorkers } from './starts';

interface RunOptions {
  subject?: string;
  param?: JsonObject;
  params?: JsonObject;
  selected?: string[];
  watch?: boolean;
}

export function addPlaybookCommands(program: Command): void {
  const group = program.command('playbook').description('inspect and start playbooks');
  addBrowsing(group, 'playbook');
  addOptIn(group, 'playbook');
  addButtons(group);
  addWorkers(group);

  serverCommand(
    group
      .command('run <name|id>')
      .description('start a playbook now')
      .option('--subject <id>', 'the entity that the run is about')
      .option('--param <name=value>', 'a parameter; may be given again', namedValues)
      .option('--params <json>', 'parameters as a JSON object', jsonObject)
      .option('--selected <ids>', 'what the flow reads as context.selected_ids', list)
      .option('--watch', 'print its steps until it ends'),
    run,
  );
}

async function run(invocation: Invocation<RunOptions>, reference: string): Promise<void> {
  const { client, options, answer } = invocation;
  const started = await client.playbooks.run(reference, {
    params: { ...options.params, ...options.param },
    subjectId: options.subject,
    selectedIds: options.selected,
  });
  if (!(options.watch && options.json)) {
    answer(started, ({ status, run, session, message }) => {
      if (status === 'running') print(`Started the run ${run.id}, in the session ${session.id}.`);
      else print(`Nothing was started; see the run ${run.id}.`, message ? ` ${message}` : '');
    });
  }
  if (options.watch) await watchRun(invocation, started.run.id);
}
