import { SESSION_STATUSES, type SessionStatus, type SessionSummary } from '@playbus/contracts';
import { Argument, type Command, Option } from 'commander';
import { clip, localTime, status } from '../../output/format';
import { print } from '../../output/print';
import { listCommand, type Reader } from '../list-command';
import { type Invocation, serverCommand } from '../server-command';
import { printSession } from './show-session';

export function addSessionCommands(program: Command): void {
  const group = program.command('session').description('work on, grade and close sessions');
  addReading(group);
  addGrading(group);

  serverCommand(
    group.command('move <id> <stage>').description('move a session to a stage'),
    async ({ client, answer }, id: string, stage: string) =>
      answer(await client.sessions.move(id, stage), printSession),
  );

  serverCommand(
    group
      .command('close <id>')
      .description('close a session whose goal has been worked')
      .option('--summary <text>', 'what came of the work')
      .option('--reason <text>', 'why it closes although it is not done'),
    async (
      {
        client,
        options: { summary, reason },
        answer,
      }: Invocation<{ summary?: string; reason?: string }>,
      id: string,
    ) => answer(await client.sessions.complete(id, { summary, reason }), printSession),
  );

  serverCommand(
    group
      .command('promote <id>')
      .description('make a playbook of a closed session')
      .option('--name <name>', "the playbook's name"),
    async ({ client, options: { name }, answer }: Invocation<{ name?: string }>, id: string) =>
      answer(await client.sessions.promote(id, { name }), (playbook) =>
        print(`Saved the playbook "${playbook.name}" (${playbook.id}).`),
      ),
  );
}

function addReading(group: Command): void {
  listCommand<SessionSummary, { playbook?: string; subject?: string; status?: SessionStatus }>(
    group
      .command('list')
      .description('list sessions, newest first')
      .option('--playbook <name|id>', 'only those of this playbook')
      .option('--subject <id>', 'only those about this entity')
      .addOption(
        new Option('--status <status>', 'only those in this state').choices(SESSION_STATUSES),
      ),
    {
      plural: 'sessions',
      reader: async ({ client, options }): Promise<Reader<SessionSummary>> => {
        const { playbook, subject: subjectEntityId, status } = options;
        const playbookId =
          playbook === undefined ? undefined : (await client.playbooks.get(playbook)).id;
        return (paging) => client.sessions.list({ playbookId, subjectEntityId, status, ...paging });
      },
      columns: {
        id: ({ id }) => id,
        playbook: ({ title }) => clip(title, 40),
        status: (session) => status(session.status),
        stage: ({ currentStage }) => currentStage ?? '',
        started: ({ startedAt }) => localTime(startedAt),
      },
    },
  );

  serverCommand(
    group.command('show <id>').description('show a session, its stages and its criteria'),
    async ({ client, answer }, id: string) => answer(await client.sessions.get(id), printSession),
  );
}

function verdict(): Argument {
  return new Argument('<verdict>').choices(['pass', 'fail']);
}

function addGrading(group: Command): void {
  serverCommand(
    group
      .command('grade <id> <criterion>')
      .addArgument(verdict())
      .description('grade a criterion, as a person')
      .option('--reason <text>', 'why'),
    async (
      { client, options: { reason }, answer }: Invocation<{ reason?: string }>,
      id: string,
      key: string,
      word: string,
    ) =>
      answer(
        await client.sessions.grade(id, { key, passed: word === 'pass', reason }),
        printSession,
      ),
  );

  serverCommand(
    group
      .command('evidence <id> <key>')
      .addArgument(verdict())
      .description('post evidence')
      .option('--detail <text>', 'what was seen'),
    async (
      { client, options: { detail }, answer }: Invocation<{ detail?: string }>,
      id: string,
      key: string,
      word: string,
    ) => {
      const evidence = { [key]: { passed: word === 'pass', detail } };
      answer(await client.sessions.postEvidence(id, evidence), printSession);
    },
  );

  serverCommand(
    group
      .command('evaluate <id> [criteria...]')
      .description('have criteria graded by their verbs, or by the model'),
    async ({ client, answer }, id: string, keys: string[]) =>
      answer(await client.sessions.evaluate(id, keys.length > 0 ? keys : undefined), printSession),
  );
}
