import { type ApiKey, KEY_KINDS, type KeyKind, type Scope, SCOPES } from '@playbus/contracts';
import { type Command, Option } from 'commander';
import { localTime, status } from '../../output/format';
import { print, warn } from '../../output/print';
import { list } from '../arguments';
import { listCommand } from '../list-command';
import { type Invocation, serverCommand } from '../server-command';

const USUAL_SCOPES: Scope[] = ['hub-protocol.read', 'hub-protocol.write'];

interface CreateOptions {
  kind: KeyKind;
  user?: string;
  scope?: Scope[];
  name?: string;
}

export function addKeyCommands(program: Command): void {
  const group = program.command('key').description("manage a workspace's API keys");

  listCommand<ApiKey, unknown>(group.command('list').description('list keys'), {
    plural: 'keys',
    reader: ({ client }) => client.keys.list,
    columns: {
      id: ({ id }) => id,
      name: ({ name }) => name ?? '',
      kind: ({ kind }) => kind,
      status: ({ revokedAt }) => status(revokedAt ? 'revoked' : 'active'),
      created: ({ createdAt }) => localTime(createdAt),
      scopes: ({ scopes }) => scopes.join(', '),
    },
  });

  serverCommand(
    group
      .command('create')
      .description('create a key and print its secret, once')
      .addOption(new Option('--kind <kind>', 'who holds it').choices(KEY_KINDS).default('person'))
      .option('--user <user>', 'whose rights it has: an id, handle or email (default: yours)')
      .option(
        '--scope <scopes>',
        `any of ${SCOPES.join(', ')} (default: ${USUAL_SCOPES.join()})`,
        list,
      )
      .option('--name <name>', 'what it is for'),
    async ({ client, options, answer }: Invocation<CreateOptions>) => {
      const { kind, user, scope = USUAL_SCOPES, name } = options;
      const made = await client.keys.create({ kind, userId: user, scopes: scope, name });
      // The secret is alone on standard output, so that a shell can capture it.
      answer(made, ({ id, key }) => {
        warn(`Created the ${kind} key ${id}. Its secret is shown only now:`);
        print(key);
      });
    },
  );

  serverCommand(
    group.command('revoke <id>').description('stop a key from working, for good'),
    async ({ client, answer }, id: string) =>
      answer(await client.keys.revoke(id), () => print(`Revoked the key ${id}.`)),
  );
}
