import { type NewUser, type Role, ROLES, type User } from '@playbus/contracts';
import { Argument, type Command, Option } from 'commander';
import { print } from '../../output/print';
import { listCommand } from '../list-command';
import { type Invocation, serverCommand } from '../server-command';

export function addUserCommands(program: Command): void {
  const group = program.command('user').description("manage a workspace's users");

  listCommand<User, unknown>(group.command('list').description('list users'), {
    plural: 'users',
    reader: ({ client }) => client.users.list,
    columns: {
      handle: ({ handle }) => handle,
      email: ({ email }) => email ?? '',
      role: ({ role, disabled }) => (disabled ? `${role} (disabled)` : role),
      'time zone': ({ timezone }) => timezone,
      id: ({ id }) => id,
    },
  });

  serverCommand(
    group
      .command('create <handle>')
      .alias('add')
      .description('add a user')
      .requiredOption('--email <address>', 'their email address')
      .addOption(new Option('--role <role>', 'what they may do').choices(ROLES).default('member'))
      .option('--timezone <zone>', 'an IANA time zone (default: UTC)'),
    async ({ client, options, answer }: Invocation<Omit<NewUser, 'handle'>>, handle: string) => {
      const { email, role, timezone } = options;
      answer(await client.users.create({ handle, email, role, timezone }), ({ id }) =>
        print(`Added the ${role} "${handle}" (${id}).`),
      );
    },
  );

  serverCommand(
    group
      .command('link')
      .description('make a link that signs a user in to the console, once')
      .argument('[user]', "an id, handle or email address (default: the key's own user)"),
    async ({ client, answer }, user?: string) =>
      answer(await client.signIn.link(user ?? (await client.me()).user.id), (link) => {
        print(`This signs "${link.handle}" in once, until ${link.expiresAt}:`);
        print(link.url);
      }),
  );

  serverCommand(
    group
      .command('set-role')
      .description("change a user's role, for their keys and their runs too")
      .argument('<user>', 'an id, handle or email address')
      .addArgument(new Argument('<role>', 'the new role').choices(ROLES)),
    async ({ client, answer }, user: string, role: Role) =>
      answer(await client.users.change(user, { role }), ({ handle }) =>
        print(`"${handle}" now has the role ${role}.`),
      ),
  );

  serverCommand(
    group
      .command('set-timezone')
      .description("change a user's time zone, for their personal schedules too")
      .argument('<user>', 'an id, handle or email address')
      .argument('<zone>', 'an IANA time zone'),
    async ({ client, answer }, user: string, timezone: string) =>
      answer(await client.users.change(user, { timezone }), ({ handle }) =>
        print(`"${handle}" now has the time zone ${timezone}.`),
      ),
  );

  for (const [name, disabled, description] of [
    ['disable', true, "stop a user's keys, sign-ins and schedules, and the runs that act as them"],
    ['enable', false, 'let a disabled user in again'],
  ] as const) {
    serverCommand(
      group
        .command(name)
        .description(description)
        .argument('<user>', 'an id, handle or email address'),
      async ({ client, answer }, user: string) =>
        answer(await client.users.change(user, { disabled }), ({ handle }) =>
          print(`"${handle}" is ${name}d.`),
        ),
    );
  }

  serverCommand(
    group
      .command('sign-out')
      .description("end a user's sign-ins and unused links, and remove their password")
      .argument('<user>', 'an id, handle or email address'),
    async ({ client, answer }, user: string) =>
      answer(await client.signIn.revoke(user), ({ handle }) =>
        print(`"${handle}" is signed out everywhere, and has no password. Their API keys stay.`),
      ),
  );
}
