#!/usr/bin/env node
import { Command } from 'commander';
import { addCommands } from './commands';
import { registerServe } from './launcher/serve';
import { registerUp } from './launcher/up';
import { reportFailure } from './output/failure';

/** Set by the build. */
declare const PLAYBUS_VERSION: string;

function offerJson(command: Command): void {
  command.commands.forEach(offerJson);
  const offered = command.options.some((option) => option.long === '--json');
  if (command.commands.length === 0 && !offered) command.option('--json', 'print JSON');
}

function fail(error: unknown): void {
  reportFailure(error, process.argv.includes('--json'));
  // A start that failed half way may still hold connections open.
  process.stdout.write('', () => process.exit());
}

const program = new Command('playbus')
  .description('A self-hosted engine for automations and playbooks')
  .version(PLAYBUS_VERSION);

registerUp(program);
registerServe(program);
addCommands(program);

offerJson(program);
program.parseAsync().catch(fail);
