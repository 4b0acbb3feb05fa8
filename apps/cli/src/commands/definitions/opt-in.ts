import type { OptIns, RunnableKind } from '@playbus/contracts';
import type { Command } from 'commander';
import { print } from '../../output/print';
import { serverCommand } from '../server-command';

export function addOptIn(group: Command, kind: RunnableKind): void {
  const plural = `${kind}s` as const;

  serverCommand(
    group.command('opt-in <name|id>').description('let a personal one run as you'),
    async ({ client, answer }, reference: string) =>
      answer(await client[plural].optIn(reference), printOptIn),
  );

  serverCommand(
    group.command('opt-out <name|id>').description('stop a personal one running as you'),
    async ({ client, answer }, reference: string) =>
      answer(await client[plural].optOut(reference), printOptIn),
  );
}

function printOptIn({ name, personal, optedIn }: OptIns): void {
  if (personal) print(`You have opted ${optedIn ? 'in to' : 'out of'} "${name}".`);
  else print(`"${name}" is not personal, so there is nothing to opt out of.`);
}
