import { type JsonObject, TEST_RUN_WARNING } from '@playbus/contracts';
import type { Command } from 'commander';
import { print, warn } from '../../output/print';
import { jsonObject, list, namedValues } from '../arguments';
import { converse } from '../runs/conversation';
import { TRUST_INPUT, type TrustOption } from '../runs/line-guard';
import { watchRun } from '../runs/watch-run';
import { type Invocation, serverCommand } from '../server-command';
import { addBrowsing } from './browse';
import { addOptIn } from './opt-in';
import { addButtons, addWorkers } from './starts';
import { addSwitches } from './switches';

interface RunOptions extends TrustOption {
  subject?: string;
  param?: JsonObject;
  params?: JsonObject;
  selected?: string[];
  force?: boolean;
  test?: boolean;
  watch?: boolean;
  detach?: boolean;
}

export function addPlaybookCommands(program: Command): void {
  const group = program.command('playbook').description('inspect, switch and start playbooks');
  addBrowsing(group, 'playbook');
  addOptIn(group, 'playbook');
  addSwitches(group, 'playbook');
  addButtons(group);
  addWorkers(group);

  serverCommand(
    group
      .command('run <name|id>')
      .description('start a playbook now, and answer its questions')
      .option('--subject <id>', 'the entity that the run is about')
      .option('--param <name=value>', 'a parameter; may be given again', namedValues)
      .option('--params <json>', 'parameters as a JSON object', jsonObject)
      .option('--selected <ids>', 'what the flow reads as context.selected_ids', list)
      .option('--force', 'start it although it would be skipped')
      .option('--test', 'mark the run as a test; its actions are real')
      .option('--watch', 'follow it until it ends')
      .option('--detach', 'only start it, and answer no question')
      .option(...TRUST_INPUT),
    run,
  );
}

async function run(invocation: Invocation<RunOptions>, reference: string): Promise<void> {
  const { client, options, answer } = invocation;
  if (options.test) warn(TEST_RUN_WARNING);
  const launch = {
    params: { ...options.params, ...options.param },
    subjectId: options.subject,
    selectedIds: options.selected,
    force: options.force,
  };
  const started = await (options.test
    ? client.trials.testPlaybook(reference, launch)
    : client.playbooks.run(reference, launch));
  if (started.status !== 'running') {
    // A draft is on its way, but what is blocked or skipped has not happened and will not.
    if (!started.proposalId) process.exitCode = 1;
    return answer(started, ({ status, message }) => print(`${status}: ${message}`));
  }
  if (!(options.watch && options.json)) {
    answer(started, ({ run, session }) =>
      print(`Started the run ${run.id}, in the session ${session.id}.`),
    );
  }
  if (options.watch || !(options.json || options.detach)) await follow(invocation, started.run.id);
}

/** A run that asks nothing is followed only at a terminal, or with `--watch`. */
async function follow(invocation: Invocation<RunOptions>, id: string): Promise<void> {
  const { watch, detach } = invocation.options;
  const { asks } = await invocation.client.runs.get(id);
  if (watch && (detach || !asks)) await watchRun(invocation, id);
  else if (asks || process.stdin.isTTY) await converse(invocation, id, { watch });
}
