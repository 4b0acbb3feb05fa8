import type { Workspace } from '@playbus/contracts';
import type { Command } from 'commander';
import { localTime } from '../../output/format';
import { print, printFields } from '../../output/print';
import { listCommand } from '../list-command';
import { serverCommand } from '../server-command';

export function addWorkspaceCommands(program: Command): void {
  const group = program.command('workspace').description('list and create workspaces');

  listCommand<Workspace, unknown>(
    group.command('list').description('list the workspaces that the key can reach'),
    {
      plural: 'workspaces',
      reader: ({ client }) => client.workspaces.list,
      columns: {
        name: ({ name }) => name,
        created: ({ createdAt }) => localTime(createdAt),
        id: ({ id }) => id,
      },
    },
  );

  serverCommand(
    group.command('create <name>').description("create a workspace; needs the operator's key"),
    async ({ client, answer }, name: string) =>
      answer(await client.workspaces.create(name), ({ id }) =>
        print(`Created the workspace "${name}" (${id}).`),
      ),
  );

  serverCommand(
    program.command('whoami').description('show the server, workspace and user in use'),
    async ({ client, answer }) =>
      answer(await client.me(), ({ workspace, user, keyId, kind, scopes }) =>
        printFields({
          Server: client.connection.url,
          Workspace: `${workspace.name} (${workspace.id})`,
          User: `${user.handle} (${user.role})`,
          Key: `${keyId} (${kind})`,
          Scopes: scopes.join(', '),
        }),
      ),
  );
}
