import { eachItem, type PlaybusClient } from '@playbus/client';
import type { DeadLetter } from '@playbus/contracts';
import type { Command } from 'commander';
import { clip, count, localTime } from '../../output/format';
import { print } from '../../output/print';
import { listCommand } from '../list-command';
import { type Invocation, serverCommand } from '../server-command';

export function addDeadLetterCommands(program: Command): void {
  const group = program
    .command('dead-letters')
    .description('see and retry the events that a service could not handle');

  listCommand<DeadLetter, unknown>(group.command('list').description('list dead letters'), {
    plural: 'deadLetters',
    reader: ({ client }) => client.deadLetters.list,
    columns: {
      id: ({ id }) => id,
      time: ({ createdAt }) => localTime(createdAt),
      service: ({ consumer }) => consumer,
      event: ({ eventType }) => eventType,
      error: ({ error }) => clip(error),
    },
  });

  serverCommand(
    group
      .command('retry [ids...]')
      .description('deliver dead letters again')
      .option('--all', 'every dead letter of the workspace'),
    async ({ client, options, answer }: Invocation<{ all?: boolean }>, ids: string[]) => {
      if (Boolean(options.all) === ids.length > 0) throw new Error('Give either ids or --all.');
      const queued = options.all ? await allIds(client) : ids;
      for (const id of queued) await client.deadLetters.retry(id);
      answer({ queued }, () => print(`Queued ${count(queued.length, 'dead letter')} again.`));
    },
  );
}

async function allIds(client: PlaybusClient): Promise<string[]> {
  const ids: string[] = [];
  for await (const { id } of eachItem(client.deadLetters.list)) ids.push(id);
  return ids;
}
