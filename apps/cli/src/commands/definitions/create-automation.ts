import { type JsonObject, parseJsonOr } from '@playbus/contracts';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { status } from '../../output/format';
import { print, printProblems } from '../../output/print';
import { namedValues } from '../arguments';
import { readSourceFiles } from '../files/source-files';
import { type Invocation, serverCommand } from '../server-command';

interface Options {
  name?: string;
  trigger?: JsonObject;
  filter?: JsonObject;
  action?: 'notify' | 'channel-message' | 'none';
  message?: string;
  channel?: string;
  status?: string;
  from?: string;
}

const IN_THE_FILE = ['name', 'trigger', 'filter', 'action', 'message', 'channel', 'status'];

function readTrigger(given: string): JsonObject {
  const [, type, setting] = /^(\w+)(?::(.+))?$/.exec(given) ?? [];
  if (type === 'manual' && !setting) return { type };
  if (type === 'event' && setting) return { type, event: setting };
  if (type === 'cron' && setting) return { type: 'schedule', cron: setting };
  if (type === 'webhook' && setting) return { type, source: setting };
  throw new InvalidArgumentError(
    'It must be event:<pattern>, cron:<expression>, webhook:<source> or manual.',
  );
}

function stepOf({ name, message, channel, action }: Options & { name: string }): JsonObject {
  const kind = action ?? (channel ? 'channel-message' : 'notify');
  if (channel && kind !== 'channel-message')
    throw new Error('--channel is for --action channel-message.');
  if (kind === 'none') return { end: message ?? 'Done.' };
  if (kind === 'notify') return { tool: 'notification', title: name, body: message ?? '' };
  if (!message) throw new Error('A channel message needs --message.');
  return { tool: 'channel_message', content: message, ...(channel && { channelId: channel }) };
}

function fieldsOf(options: Options): JsonObject {
  const { name, trigger = { type: 'manual' }, filter, from, status: wanted } = options;
  if (from) {
    const [file, ...more] = readSourceFiles([from]);
    if (!file || more.length > 0)
      throw new Error('--from takes one file. "playbus apply" takes more.');
    return { source: file.source };
  }
  if (!name) throw new Error('Give --name, or --from with a file.');
  if (filter && trigger.type !== 'event' && trigger.type !== 'webhook')
    throw new Error('--filter is for an event or a webhook trigger.');
  // Filters compare exactly, so `5` has to become a number. `"5"` is the text.
  const filters = Object.entries(filter ?? {}).map(([key, text]) => [
    key,
    parseJsonOr(text as string, text),
  ]);
  return {
    name,
    trigger: filter ? { ...trigger, filters: Object.fromEntries(filters) } : trigger,
    steps: [stepOf({ ...options, name })],
    ...(wanted && { status: wanted }),
  };
}

export function addCreation(group: Command): void {
  serverCommand(
    group
      .command('create')
      .description('create one that has a single step, or one from a file')
      .option('--name <name>', 'its name')
      .option(
        '--trigger <trigger>',
        'event:<pattern>, cron:<expression>, webhook:<source> or manual',
        readTrigger,
      )
      .option('--filter <name=value>', "what the event's data must have", namedValues)
      .addOption(
        new Option('--action <action>', 'its step').choices(['notify', 'channel-message', 'none']),
      )
      .option('--message <text>', 'what the step says, which may have {{ placeholders }}')
      .option('--channel <id>', "where it posts (default: the automation's own channel)")
      .addOption(new Option('--status <status>', 'draft by default').choices(['draft', 'active']))
      .addOption(new Option('--from <file>', 'a YAML or JSON file').conflicts(IN_THE_FILE)),
    async ({ client, options, answer }: Invocation<Options>) =>
      answer(await client.automations.create(fieldsOf(options)), (made) => {
        print(`"${made.name}" is `, status(made.status), `, with the id ${made.id}.`);
        printProblems(made.problems);
        if (made.status === 'draft') print(`To make it live: playbus automation enable ${made.id}`);
      }),
  );

  serverCommand(
    group
      .command('delete <name|id>')
      .description('archive it for good; its runs and versions are kept')
      .option('--force', 'do not ask first'),
    async ({ client, options, answer }: Invocation<{ force?: boolean }>, reference: string) => {
      if (!options.force && process.stdin.isTTY) {
        const { confirm } = await import('@clack/prompts');
        const message = `Archive "${reference}" for good?`;
        if ((await confirm({ message, initialValue: false, output: process.stderr })) !== true)
          throw new Error('Nothing was changed.');
      }
      answer(await client.automations.archive(reference), ({ name }) =>
        print(`"${name}" is archived. Its runs and versions are kept.`),
      );
    },
  );
}
