import type { Secret } from '@playbus/contracts';
import type { Command } from 'commander';
import { localTime } from '../../output/format';
import { print } from '../../output/print';
import { list } from '../arguments';
import { listCommand } from '../list-command';
import { type Invocation, serverCommand } from '../server-command';
import { readSecretInput } from './secret-input';

export function addSecretCommands(program: Command): void {
  const group = program.command('secret').description('manage the secrets that steps may send');

  serverCommand(
    group
      .command('set <name>')
      .description('create or replace a secret, read from a hidden prompt or standard input')
      .requiredOption('--host <hosts>', 'where it may be sent: host, host:port or *.domain', list),
    async ({ client, options, answer }: Invocation<{ host: string[] }>, name: string) => {
      const value = await readSecretInput(`The value of ${name}`);
      answer(await client.secrets.set({ name, value, hosts: options.host }), ({ hosts }) =>
        print(`Set {{ secrets.${name} }}, for ${hosts.join(', ')}.`),
      );
    },
  );

  listCommand<Secret, unknown>(
    group.command('list').description('list secrets, without their values'),
    {
      plural: 'secrets',
      reader: ({ client }) => client.secrets.list,
      columns: {
        name: ({ name }) => name,
        updated: ({ updatedAt }) => localTime(updatedAt),
        hosts: ({ hosts }) => hosts.join(', '),
      },
    },
  );

  serverCommand(
    group.command('remove <name>').description('remove a secret, and erase its value'),
    async ({ client, answer }, name: string) =>
      answer(await client.secrets.remove(name), () => print(`Removed the secret ${name}.`)),
  );
}
