import type { Command } from 'commander';
import { reportFailure } from '../../output/failure';
import { check } from './check';
import { addDryRunCommand } from './dry-run';
import { test } from './test';

export function addTrialCommands(program: Command): void {
  offlineCommand(
    program
      .command('check <file|dir...>')
      .description('walk every path of the flows in files, with no server'),
    check,
  );
  addDryRunCommand(program);
  offlineCommand(
    program
      .command('test <file|dir...>')
      .description('run *.test.yaml scenarios against the definitions beside them, with no server'),
    test,
  );
}

function offlineCommand(
  command: Command,
  act: (paths: string[], json?: boolean) => Promise<void>,
): void {
  command.option('--json', 'print JSON').action((paths: string[]) => {
    const { json } = command.optsWithGlobals<{ json?: boolean }>();
    return act(paths, json).catch((error: unknown) => reportFailure(error, json));
  });
}
