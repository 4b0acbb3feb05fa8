#!/usr/bin/env node
import { stringifyJson } from '@playbus/contracts';
import { Command } from 'commander';
import { addCommands } from './commands';
import { registerServe } from './launcher/serve';
import { registerUp } from './launcher/up';

/** Set by the build. */
declare const PLAYBUS_VERSION: string;

function offerJson(command: Command): void {
  command.commands.forEach(offerJson);
  const offered = command.options.some((option) => option.long === '--json');
  if (command.commands.length === 0 && !offered) command.option('--json', 'print JSON');
}

function fail(error: unknown): void {
  const message = error instanceof Error ? error.message : String(error);
  const [stream, line] = process.argv.includes('--json')
    ? [process.stdout, stringifyJson({ error: message })]
    : [process.stderr, `error: ${message}`];
  // A start that failed half way may still hold connections open.
  stream.write(`${line}\n`, () => process.exit(1));
}

const program = new Command('playbus')
  .description('A self-hosted engine for automations and playbooks')
  .version(PLAYBUS_VERSION);

registerUp(program);
registerServe(program);
addCommands(program);

offerJson(program);
program.parseAsync().catch(fail);
