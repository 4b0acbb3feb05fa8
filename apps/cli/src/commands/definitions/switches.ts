import type { Definition, RunnableKind } from '@playbus/contracts';
import type { Command } from 'commander';
import { status } from '../../output/format';
import { print, printProblems } from '../../output/print';
import { serverCommand } from '../server-command';

export function addSwitches(group: Command, kind: RunnableKind): void {
  const plural = `${kind}s` as const;

  serverCommand(
    group.command('enable <name|id>').alias('activate').description('let its trigger fire'),
    async ({ client, answer }, reference: string) =>
      answer(await client[plural].activate(reference), printStatus),
  );

  serverCommand(
    group
      .command('disable <name|id>')
      .alias('pause')
      .description('pause its trigger; its runs go on'),
    async ({ client, answer }, reference: string) =>
      answer(await client[plural].pause(reference), printStatus),
  );
}

function printStatus(definition: Definition): void {
  print(`"${definition.name}" is `, status(definition.status), '.');
  printProblems(definition.problems);
}
