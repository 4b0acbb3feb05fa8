import { eachItem, type PlaybusClient, PlaybusError } from '@playbus/client';
import type { ManualStep, Publisher } from '@playbus/contracts';
import type { Command } from 'commander';
import { localTime, status } from '../../output/format';
import { print, warn } from '../../output/print';
import { listCommand } from '../list-command';
import { type Invocation, serverCommand } from '../server-command';

export function addPublisherCommands(program: Command): void {
  const group = program
    .command('publisher')
    .description('manage the credentials with which services publish events on NATS');

  listCommand<Publisher, unknown>(group.command('list').description('list publishers'), {
    plural: 'publishers',
    reader: ({ client }) => client.publishers.list,
    columns: {
      id: ({ id }) => id,
      name: ({ name }) => name ?? '',
      status: ({ revokedAt }) => status(revokedAt ? 'revoked' : 'active'),
      created: ({ createdAt }) => localTime(createdAt),
    },
  });

  serverCommand(
    group
      .command('create')
      .description('issue credentials and print them, once')
      .option('--name <name>', 'what they are for'),
    async ({ client, options, answer }: Invocation<{ name?: string }>) =>
      // Standard output is an environment file, and nothing else.
      answer(await client.publishers.create(options.name), (issued) => {
        warn(`Created the publisher ${issued.id}. Its password is shown only now:`);
        print(`NATS_URL=${issued.url}`);
        print(`NATS_USER=${issued.user}`);
        print(`NATS_PASSWORD=${issued.password}`);
        print(`NATS_SUBJECT_PREFIX=${issued.subjectPrefix}`);
        showManualStep(issued.manualStep);
      }),
  );

  serverCommand(
    group.command('revoke <name|id>').description('stop a publisher from connecting, for good'),
    async ({ client, answer }, reference: string) =>
      answer(
        await client.publishers.revoke(await idOf(client, reference)),
        ({ id, manualStep }) => {
          print(`Revoked the publisher ${id}.`);
          showManualStep(manualStep);
        },
      ),
  );
}

/** Names are not unique, so one must fit a single active publisher. */
async function idOf(client: PlaybusClient, reference: string): Promise<string> {
  const named: string[] = [];
  for await (const { id, name, revokedAt } of eachItem(client.publishers.list)) {
    if (id === reference.toLowerCase()) return id;
    if (!revokedAt && name?.toLowerCase() === reference.toLowerCase()) named.push(id);
  }
  const [only, ...others] = named;
  if (!only) throw new PlaybusError('not_found', `There is no active publisher "${reference}".`);
  if (others.length === 0) return only;
  const message = `Several publishers are called "${reference}". Give an id: ${named.join(', ')}.`;
  throw new PlaybusError('invalid_argument', message);
}

function showManualStep(step?: ManualStep): void {
  if (!step) return;
  for (const line of [step.instructions, ...(step.natsConfig?.split('\n') ?? [])]) warn(line);
}
