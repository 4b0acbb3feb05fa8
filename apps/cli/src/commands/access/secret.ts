import { buffer } from 'node:stream/consumers';
import { PlaybusError } from '@playbus/client';
import type { Secret } from '@playbus/contracts';
import type { Command } from 'commander';
import { localTime } from '../../output/format';
import { print } from '../../output/print';
import { list } from '../arguments';
import { listCommand } from '../list-command';
import { type Invocation, serverCommand } from '../server-command';

async function promptedValue(name: string): Promise<string> {
  const { password } = await import('@clack/prompts');
  const value = await password({ message: `The value of ${name}`, output: process.stderr });
  if (typeof value !== 'string') throw new PlaybusError('cancelled', 'Nothing was changed.');
  return value;
}

/** The byte order mark and the last line break come from an editor or from `echo`. */
async function pipedValue(): Promise<string> {
  const bytes = await buffer(process.stdin);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes).replace(/[\r\n]+$/, '');
  } catch {
    throw new PlaybusError('invalid_argument', 'The value on standard input is not UTF-8 text.');
  }
}

export function addSecretCommands(program: Command): void {
  const group = program.command('secret').description('manage the secrets that steps may send');

  serverCommand(
    group
      .command('set <name>')
      .description('create or replace a secret, read from a hidden prompt or standard input')
      .requiredOption('--host <hosts>', 'where it may be sent: host, host:port or *.domain', list),
    async ({ client, options, answer }: Invocation<{ host: string[] }>, name: string) => {
      const value = await (process.stdin.isTTY ? promptedValue(name) : pipedValue());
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
