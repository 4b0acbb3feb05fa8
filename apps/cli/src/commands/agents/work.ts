import {
  type AgentWork,
  parseJsonOr,
  type ReportedWork,
  stringifyJson,
  WORK_STATUSES,
} from '@playbus/contracts';
import { type Command, Option } from 'commander';
import { clip, localTime, status } from '../../output/format';
import { print, printFields, printHeading } from '../../output/print';
import { styled } from '../../output/text';
import { listCommand, type Reader } from '../list-command';
import { type Invocation, serverCommand } from '../server-command';

type ReportOptions = { progress?: string; result?: string; failure?: string; reason?: string };

function printWork(work: ReportedWork): void {
  print(styled('bold', work.name), styled('dim', ` ${work.nodeId ?? 'goal'}`));
  printFields({
    Work: work.id,
    Status: status(work.status),
    Why: work.reason,
    Run: work.runId,
    Session: work.sessionId,
    Role: work.role,
    Verbs: work.verbs.join(', '),
    'Taken until': work.leaseUntil && localTime(work.leaseUntil),
    Progress: work.progress,
  });
  const schema = work.outputSchema && stringifyJson(work.outputSchema, 2);
  const parts = {
    Instructions: work.instructions,
    Guidance: work.guidance,
    'Output schema': schema,
  };
  for (const [heading, text] of Object.entries(parts)) {
    if (!text) continue;
    printHeading(heading);
    for (const line of text.split('\n')) print(`  ${line}`);
  }
}

export function addWorkCommands(program: Command): void {
  const group = program.command('work').description('do the work that waits for an agent');

  listCommand<AgentWork, { status?: AgentWork['status']; run?: string }>(
    group
      .command('list')
      .description('list agent steps and goals that wait, newest first')
      .option('--run <id>', 'only those of this run')
      .addOption(
        new Option('--status <status>', 'only those in this state').choices(WORK_STATUSES),
      ),
    {
      plural: 'work',
      reader: async ({ client, options }): Promise<Reader<AgentWork>> => {
        return (paging) =>
          client.work.list({ status: options.status, runId: options.run, ...paging });
      },
      columns: {
        id: ({ id }) => id,
        playbook: ({ name }) => clip(name, 40),
        step: ({ nodeId }) => clip(nodeId ?? '(goal)'),
        status: (work) => status(work.status),
        since: ({ createdAt }) => localTime(createdAt),
      },
    },
  );

  serverCommand(
    group.command('show <id>').description('show its instructions, verbs and output schema'),
    async ({ client, answer }, id: string) => answer(await client.work.get(id), printWork),
  );

  serverCommand(
    group
      .command('take <id>')
      .description('take it, so that nobody else does')
      .option('--lease <seconds>', 'for how long (default: 900)'),
    async ({ client, options: { lease }, answer }: Invocation<{ lease?: string }>, id: string) => {
      // What is no number goes as text, for the server to refuse by name.
      const leaseSeconds = lease === undefined ? undefined : (parseJsonOr(lease, lease) as number);
      answer(await client.work.take(id, { leaseSeconds }), printWork);
    },
  );

  serverCommand(
    group
      .command('report <id>')
      .description('report progress, the result or a failure')
      .option('--progress <text>', 'how far it has got')
      .option('--result <json|text>', "the step's output, or the goal's summary")
      .option('--failure <text>', 'why it cannot be done')
      .option('--reason <text>', 'why a goal closes although it is not done'),
    async ({ client, options, answer }: Invocation<ReportOptions>, id: string) => {
      const { progress, failure, reason } = options;
      const result =
        options.result === undefined ? undefined : parseJsonOr(options.result, options.result);
      answer(await client.work.report(id, { progress, result, failure, reason }), (work) =>
        print('The work is ', status(work.status), '.'),
      );
    },
  );
}
