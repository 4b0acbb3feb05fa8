import type { Run, WaitingQuestion } from '@playbus/contracts';
import type { Command } from 'commander';
import { clip, localTime, status } from '../../output/format';
import { print, warn } from '../../output/print';
import { styled } from '../../output/text';
import { listCommand, type Reader } from '../list-command';
import { type Invocation, serverCommand } from '../server-command';
import { converse } from './conversation';
import { TRUST_INPUT, type TrustOption } from './line-guard';
import { sendAnswer } from './send-answer';

export function addQuestionCommands(group: Command): void {
  listCommand<WaitingQuestion, { anyone?: boolean }>(
    group
      .command('questions')
      .description('list the questions that wait for you')
      .option('--anyone', "everybody's, for an admin"),
    {
      plural: 'questions',
      reader:
        ({ client, options }): Reader<WaitingQuestion> =>
        (paging) =>
          client.questions.list({ for: options.anyone ? 'anyone' : 'me', ...paging }),
      columns: {
        run: ({ runId }) => runId,
        name: ({ name }) => clip(name, 30),
        asked: ({ askedAt }) => localTime(askedAt),
        question: ({ text }) => clip(text, 60),
      },
    },
  );

  serverCommand(
    group
      .command('answer <id> [text]')
      .description("pick up a run's conversation, or give one answer")
      .option(...TRUST_INPUT),
    (invocation: Invocation<TrustOption>, id: string, text?: string) =>
      text === undefined
        ? converse(invocation, id, { resumes: true })
        : answerOnce(invocation, id, text),
  );
}

async function answerOnce({ client, answer }: Invocation, id: string, text: string): Promise<void> {
  const before = await client.runs.get(id);
  const run = await sendAnswer(client, id, text, before.question);
  const problem = run.questions.find((open) => open.id === before.question?.id)?.problem;
  answer(run, () => (problem ? undefined : printSince(before, run)));
  if (!problem) return;
  warn(styled('red', 'error: '), problem);
  process.exitCode = 1;
}

function printSince(before: Run, run: Run): void {
  for (const { kind, text } of run.conversation.slice(before.conversation.length)) {
    if (kind !== 'answer') for (const line of text.split(/\r?\n/)) print(line);
  }
  print('The run is ', status(run.status), '.');
}
