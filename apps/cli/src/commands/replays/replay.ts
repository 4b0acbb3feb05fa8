import { setTimeout as sleep } from 'node:timers/promises';
import { type NewReplay, type Replay, REPLAY_MODES } from '@playbus/contracts';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { localTime, status } from '../../output/format';
import { print } from '../../output/print';
import { Progress } from '../../output/progress';
import { time } from '../arguments';
import { listCommand, type Reader } from '../list-command';
import { type Invocation, serverCommand } from '../server-command';
import { showReplay, soFar } from './show-replay';
import { FIRST_POLL_MS, isAway, longerPause } from '../polling';

/** A replay outlives a restart of Playbus, and so does following it. */
const OUTAGE_MS = 60_000;

type Options = NewReplay & { automation?: string; playbook?: string; detach?: boolean };

function positive(given: string): number {
  if (Number(given) > 0) return Number(given);
  throw new InvalidArgumentError('It must be a number above 0.');
}

export function addReplayCommands(program: Command): void {
  const group = program
    .command('replay')
    .description('feed past events to live triggers, or to a NATS subject');

  const start = group.command('start', { isDefault: true });
  // Its options are typed straight after `replay`, so that is where people look for them.
  group.addHelpText('after', () => `\n${start.helpInformation()}`);

  serverCommand(
    start
      .description('start a replay and follow it (the default)')
      .requiredOption(
        '--since <time>',
        'a date, a time with its offset, or an age such as 2h',
        time,
      )
      .option('--until <time>', 'the same; exclusive (default: now)', time)
      .addOption(
        new Option(
          '--mode <mode>',
          'report, start the runs that never happened, or start all again',
        )
          .choices(REPLAY_MODES)
          .default('dry'),
      )
      .option('--type <pattern>', 'only these events, such as "order.*"')
      .option('--automation <name|id>', 'only this automation')
      .option('--playbook <name|id>', 'only this playbook')
      .option('--backfill', 'also imported events, and those from before a trigger existed')
      .option('--rate <number>', 'runs a second (default: 100), or messages (1000)', positive)
      .option('--subject <name>', 'publish to playbus.out.<workspaceId>.<name>, and start no run')
      .option('--detach', 'print its id, and do not follow it'),
    async (invocation: Invocation<Options>) => {
      const { since, until, mode, type, backfill, rate, subject, ...options } = invocation.options;
      const target = { automationId: options.automation, playbookId: options.playbook };
      const wish = { since, until, mode, type, backfill, rate, subject, ...target };
      const replay = await invocation.client.replays.start(wish);
      if (!options.json) print(`Replay ${replay.id}`);
      if (options.detach) invocation.answer(replay, () => undefined);
      else await follow(invocation, replay);
    },
  );

  serverCommand(
    group.command('show <id>').description('follow a replay to its end, and show its counts'),
    async (invocation, id: string) => follow(invocation, await invocation.client.replays.get(id)),
  );

  serverCommand(
    group.command('cancel <id>').description('stop a replay; the runs that it has started go on'),
    async ({ client, answer }, id: string) => answer(await client.replays.cancel(id), showReplay),
  );

  listCommand<Replay, unknown>(group.command('list').description('list replays, newest first'), {
    plural: 'replays',
    reader:
      ({ client }): Reader<Replay> =>
      (paging) =>
        client.replays.list(paging),
    columns: {
      id: ({ id }) => id,
      time: ({ createdAt }) => localTime(createdAt),
      mode: ({ mode }) => mode,
      status: (replay) => status(replay.status),
      counts: soFar,
    },
  });
}

async function follow({ client, options, answer }: Invocation, replay: Replay): Promise<void> {
  const progress = new Progress(options.json);
  let heardAt = Date.now();
  for (let pause = FIRST_POLL_MS; replay.status === 'running'; pause = longerPause(pause)) {
    progress.show(`${Math.round(replay.progress * 100)}%: ${soFar(replay)}`);
    await sleep(pause);
    try {
      replay = await client.replays.get(replay.id);
      heardAt = Date.now();
    } catch (error) {
      if (!isAway(error) || Date.now() - heardAt > OUTAGE_MS) throw error;
    }
  }
  progress.clear();
  answer(replay, showReplay);
  if (replay.status !== 'completed') process.exitCode = 1;
}
