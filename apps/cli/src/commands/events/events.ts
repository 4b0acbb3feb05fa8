import { once } from 'node:events';
import type { NewEvent } from '@playbus/client';
import { counted, type EventView, type JsonObject } from '@playbus/contracts';
import type { Command } from 'commander';
import { glimpse, localTime, status } from '../../output/format';
import { print, printFields, printHeading, printJson, printTable, warn } from '../../output/print';
import { styled } from '../../output/text';
import { jsonObject, time } from '../arguments';
import { listCommand, type Reader } from '../list-command';
import { type Invocation, serverCommand } from '../server-command';
import { readEventFile } from './event-file';

interface Filter {
  type?: string;
  subject?: string;
}

interface Range {
  since?: string;
  until?: string;
}

interface PublishOptions {
  id?: string;
  subject?: string;
  file?: string;
}

export function addEventCommands(program: Command): void {
  const group = program.command('events').description('publish events and read the log');

  serverCommand(
    group
      .command('publish')
      .description('publish an event, or a file of them')
      .argument('[type]', 'such as order.paid')
      .argument('[json]', "the event's data, as a JSON object", jsonObject)
      .option('--id <id>', 'an id that the log already has makes it a duplicate')
      .option('--subject <id>', 'what the event is about')
      .option('-f, --file <path>', 'an event, a list of them or JSON Lines; - is standard input'),
    publish,
  );

  listCommand<EventView, Filter & Range>(
    ranged(filtered(group.command('list').description('list events, newest first'))),
    {
      plural: 'events',
      reader:
        ({ client, options: { type, subject, since, until } }): Reader<EventView> =>
        (paging) =>
          client.events.list({ type, subjectId: subject, since, until, ...paging }),
      columns: {
        time: ({ timestamp }) => localTime(timestamp),
        type: ({ type }) => type,
        id: ({ id }) => id,
        data: ({ data }) => glimpse(data, 60),
      },
    },
  );

  serverCommand(
    group.command('show <id>').description('show an event with all its data'),
    async ({ client, answer }, id: string) => answer(await client.events.get(id), showEvent),
  );

  serverCommand(
    filtered(group.command('tail').description('print the last ten events, then each new one')),
    tail,
  );

  serverCommand(
    ranged(
      filtered(
        group.command('export').description('print the log as JSON Lines that import reads'),
      ),
    ),
    exportLines,
  );

  serverCommand(
    group.command('why <id>').description('say why each trigger did or did not fire for an event'),
    async ({ client, answer }, id: string) =>
      answer(await client.events.decisions(id), ({ decisions }) => {
        if (decisions.length === 0) return print('No trigger existed when this event was logged.');
        printTable(decisions, {
          name: ({ name, worker }) => (worker ? `${name} (${worker})` : name),
          outcome: ({ outcome }) => status(outcome),
          reason: ({ reason }) => reason,
          run: ({ runId, proposalId }) => runId ?? proposalId ?? '',
        });
      }),
  );
}

function filtered(command: Command): Command {
  return command
    .option('--type <pattern>', 'a type or a pattern, such as "entity.*"')
    .option('--subject <id>', 'only events about this');
}

function ranged(command: Command): Command {
  return command
    .option('--since <time>', 'a date, a time with its offset, or an age such as 2h', time)
    .option('--until <time>', 'the same; exclusive', time);
}

async function exportLines({ client, options }: Invocation<Filter & Range>): Promise<void> {
  const { type, subject, since, until, json } = options;
  let exported = 0;
  let omitted = 0;
  for await (const page of client.imports.export({ type, subjectId: subject, since, until })) {
    exported += page.lines.length;
    omitted += page.omitted;
    for (const line of page.lines) printJson(line, 0);
    if (process.stdout.writableNeedDrain) await once(process.stdout, 'drain');
  }
  if (json) return;
  const own = ` Left out ${counted(omitted, 'event')} of Playbus's own, which no import takes.`;
  warn(`Exported ${counted(exported, 'line')}.`, omitted > 0 ? own : '');
}

async function publish(
  { client, options: { id, subject, file }, answer }: Invocation<PublishOptions>,
  type?: string,
  data?: JsonObject,
): Promise<void> {
  if (file === undefined ? type === undefined : (type ?? id ?? subject) !== undefined) {
    throw new Error("Give either an event's type or --file, which holds whole events.");
  }
  const given =
    file === undefined
      ? ({ id, type, subjectId: subject, data } as NewEvent)
      : (readEventFile(file) as unknown as NewEvent[]);
  answer(await client.events.publish(given), ({ events }) => {
    for (const event of events) {
      print(event.duplicate ? `${event.id} is already in the log.` : `Published ${event.id}.`);
    }
  });
}

async function tail({ client, options }: Invocation<Filter>): Promise<void> {
  const { type, subject, json } = options;
  for await (const event of client.events.stream({ type, subjectId: subject, last: 10 })) {
    if (json) printJson(event, 0);
    else printEvent(event);
  }
}

function showEvent({ id, type, timestamp, subjectId, cause, imported, data }: EventView): void {
  print(styled('bold', type));
  printFields({
    Event: id,
    Time: `${localTime(timestamp)}${imported ? ' (imported)' : ''}`,
    Subject: subjectId,
    Run: cause?.runId,
  });
  printHeading('Data');
  printJson(data);
}

function printEvent({ timestamp, type, id, data }: EventView): void {
  print(
    localTime(timestamp),
    '  ',
    styled('cyan', type),
    '  ',
    styled('dim', id),
    `  ${glimpse(data)}`,
  );
}
