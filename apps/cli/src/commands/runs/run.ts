import type { PlaybusClient } from '@playbus/client';
import {
  counted,
  RUN_STATUSES,
  type RunFilter,
  type RunStatus,
  type RunSummary,
} from '@playbus/contracts';
import { type Command, Option } from 'commander';
import { clip, localTime, status } from '../../output/format';
import { print, warn } from '../../output/print';
import { styled } from '../../output/text';
import { time } from '../arguments';
import { listCommand, type Reader } from '../list-command';
import { type Invocation, serverCommand } from '../server-command';
import { addQuestionCommands } from './questions';
import { printRun, testLabel, timeTaken } from './show-run';
import { watchRun } from './watch-run';

interface FilterOptions {
  automation?: string;
  playbook?: string;
  since?: string;
}

export function addRunCommands(program: Command): void {
  const group = program.command('run').description('inspect, watch, answer, retry and cancel runs');

  listCommand<RunSummary, FilterOptions & { status?: RunStatus; subject?: string }>(
    filtered(group.command('list').description('list runs, newest first'))
      .addOption(new Option('--status <status>', 'only runs in this state').choices(RUN_STATUSES))
      .option('--subject <id>', 'only runs about this'),
    {
      plural: 'runs',
      reader: async ({ client, options }): Promise<Reader<RunSummary>> => {
        const filter = await resolveFilter(client, options);
        const { status, subject } = options;
        return (paging) => client.runs.list({ ...filter, status, subjectId: subject, ...paging });
      },
      columns: {
        id: ({ id }) => id,
        name: (run) => clip(run.name, 40) + testLabel(run),
        status: (run) => status(run.status),
        started: ({ startedAt }) => localTime(startedAt),
        took: timeTaken,
      },
    },
  );

  serverCommand(
    group.command('show <id>').description('show a run and its steps'),
    async ({ client, answer }, id: string) => answer(await client.runs.get(id), printRun),
  );

  serverCommand(
    group.command('watch <id>').description("print a run's steps until it ends; fails if it does"),
    watchRun,
  );

  addQuestionCommands(group);

  serverCommand(
    filtered(
      group.command('retry [id]').description('retry a failed run, or all that match'),
    ).option('--all', 'every failed run of the workspace'),
    retry,
  );

  serverCommand(
    group.command('cancel <id>').description('cancel a run and the runs that it awaits'),
    async ({ client, answer }, id: string) =>
      answer(await client.runs.cancel(id), () => print(`Cancelled the run ${id}.`)),
  );
}

function filtered(command: Command): Command {
  return command
    .option('--automation <name|id>', 'only runs of this automation')
    .option('--playbook <name|id>', 'only runs of this playbook')
    .option('--since <time>', 'started since a date, a time, or an age such as 2h', time);
}

async function resolveFilter(
  { automations, playbooks }: PlaybusClient,
  { automation, playbook, since }: FilterOptions,
): Promise<Pick<RunFilter, 'automationId' | 'playbookId' | 'since'>> {
  // An empty name, as an unset shell variable gives, is refused rather than taken as no filter.
  return {
    automationId: automation === undefined ? undefined : (await automations.get(automation)).id,
    playbookId: playbook === undefined ? undefined : (await playbooks.get(playbook)).id,
    since,
  };
}

async function retry(
  { client, options, answer }: Invocation<FilterOptions & { all?: boolean }>,
  id?: string,
): Promise<void> {
  const isFiltered =
    (options.all ?? options.automation ?? options.playbook ?? options.since) !== undefined;
  if (isFiltered === (id !== undefined)) {
    throw new Error(
      "Give either a run's id, or any of --automation, --playbook, --since and --all.",
    );
  }
  if (id !== undefined) {
    return answer(await client.runs.retry(id), () => print(`Retrying the run ${id}.`));
  }
  const outcome = await client.runs.retryFailed(await resolveFilter(client, options));
  const { retried, refused, remaining } = outcome;
  answer(outcome, () => {
    print(`Retrying ${counted(retried.length, 'run')}.`);
    for (const run of refused) print('  ', styled('red', 'refused'), `  ${run.id}  ${run.reason}`);
    if (remaining > 0) print(`${remaining} more match. Run this again to retry them.`);
  });
  if (refused.length === 0) return;
  warn(styled('red', 'error: '), `${counted(refused.length, 'run')} could not be retried.`);
  process.exitCode = 1;
}
