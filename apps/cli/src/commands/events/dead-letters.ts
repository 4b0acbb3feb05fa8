import { eachItem } from '@playbus/client';
import { counted, type DeadLetter } from '@playbus/contracts';
import type { Command } from 'commander';
import { clip, localTime } from '../../output/format';
import { print } from '../../output/print';
import { listCommand } from '../list-command';
import { type Invocation, serverCommand } from '../server-command';

interface Choice {
  all?: boolean;
}

export function addDeadLetterCommands(program: Command): void {
  const group = program
    .command('dead-letters')
    .description(
      'see the events that a service could not handle, and the messages that were refused',
    );

  listCommand<DeadLetter, unknown>(group.command('list').description('list dead letters'), {
    plural: 'deadLetters',
    reader: ({ client }) => client.deadLetters.list,
    columns: {
      id: ({ id }) => id,
      time: ({ createdAt }) => localTime(createdAt),
      service: ({ consumer }) => consumer,
      event: ({ eventType }) => eventType,
      'event id': ({ eventId }) => eventId,
      error: ({ error }) => clip(error),
    },
  });

  serverCommand(
    group
      .command('retry [ids...]')
      .description('deliver dead letters again')
      .option('--all', 'every dead letter of the workspace, but for refused messages'),
    async (invocation: Invocation<Choice>, ids: string[]) => {
      const queued = await chosen(invocation, ids, ({ consumer }) => consumer !== 'inlet');
      for (const id of queued) await invocation.client.deadLetters.retry(id);
      invocation.answer({ queued }, () =>
        print(`Queued ${counted(queued.length, 'dead letter')} again.`),
      );
    },
  );

  serverCommand(
    group
      .command('discard [ids...]')
      .description('delete dead letters, for good')
      .option('--all', 'every dead letter of the workspace'),
    async (invocation: Invocation<Choice>, ids: string[]) => {
      const discarded = await chosen(invocation, ids, () => true);
      for (const id of discarded) await invocation.client.deadLetters.discard(id);
      invocation.answer({ discarded }, () =>
        print(`Discarded ${counted(discarded.length, 'dead letter')}.`),
      );
    },
  );
}

async function chosen(
  { client, options }: Invocation<Choice>,
  given: string[],
  isAmongAll: (letter: DeadLetter) => boolean,
): Promise<string[]> {
  if (Boolean(options.all) === given.length > 0) throw new Error('Give either ids or --all.');
  if (!options.all) return given;
  const ids: string[] = [];
  for await (const letter of eachItem(client.deadLetters.list))
    if (isAmongAll(letter)) ids.push(letter.id);
  return ids;
}
