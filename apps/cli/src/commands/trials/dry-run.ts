import { existsSync } from 'node:fs';
import { type PlaybusClient, PlaybusError } from '@playbus/client';
import {
  DEFAULT_LIMITS,
  type DryRun,
  type DryRunWish,
  type JsonObject,
  type SourceFile,
  type TestData,
} from '@playbus/contracts';
import type { Command } from 'commander';
import { glimpse, status } from '../../output/format';
import { print, printFields, printHeading, printProblems, printRows } from '../../output/print';
import { styled } from '../../output/text';
import { jsonObject, namedValues } from '../arguments';
import { readSourceFiles } from '../files/source-files';
import { printSteps } from '../runs/show-run';
import { type Invocation, serverCommand } from '../server-command';

interface Options {
  given?: string;
  name?: string;
  event?: string;
  payload?: JsonObject;
  param?: JsonObject;
  answer?: JsonObject;
  subject?: string;
}

export function addDryRunCommand(program: Command): void {
  serverCommand(
    program
      .command('dry-run <file|name>')
      .description('show each step and action of a run, with nothing sent or written')
      .option('--given <file>', 'test data, with the fields of a scenario')
      .option('--name <name>', "which of the file's definitions")
      .option('--event <type>', 'an event for its triggers, with --payload as its data')
      .option('--payload <json>', 'what the flow reads as trigger.payload', jsonObject)
      .option('--param <name=value>', 'a parameter; may be given again', namedValues)
      .option(
        '--answer <variable=text>',
        'the answer to a question; may be given again',
        namedValues,
      )
      .option('--subject <id>', 'the entity that the run is about'),
    dryRun,
  );
}

async function dryRun(
  { client, options, answer }: Invocation<Options>,
  reference: string,
): Promise<void> {
  const { event, payload, param, subject, name } = options;
  const given = options.given === undefined ? {} : await readGiven(options.given);
  const data: DryRunWish = {
    ...given,
    ...(event
      ? { event: { type: event, subjectId: subject, data: payload } }
      : payload && { payload }),
    params: { ...given.params, ...param },
    answers: { ...given.answers, ...options.answer },
    subjectId: subject ?? given.subjectId,
  };
  const isFile =
    reference === '-' ||
    /\.(ya?ml|json)$/i.test(reference) ||
    (/[\\/]/.test(reference) && existsSync(reference));
  const [file] = isFile ? readSourceFiles([reference]) : [];
  const run = file
    ? await client.trials.dryRun({ ...data, source: file.source, fileName: file.name, name })
    : await ofSaved(client, reference, data);
  if (run.status === 'failed') process.exitCode = 1;
  answer(run, printDryRun);
}

async function readGiven(path: string): Promise<TestData> {
  const { readTestData, readTestFile } = await import('./offline-trials');
  const read = readTestFile(readSourceFiles([path])[0] as SourceFile, DEFAULT_LIMITS);
  // The other bundle has a `Refusal` class of its own.
  const isRefusal = (value: unknown): value is { message: string } =>
    typeof value === 'object' && value !== null && 'code' in value && 'message' in value;
  if (isRefusal(read)) throw new Error(`${path}: ${read.message}`);
  const { name: _name, definition: _definition, expect: _expect, ...rest } = read as JsonObject;
  const data = readTestData(rest);
  if (isRefusal(data)) throw new Error(`${path}: ${data.message}`);
  return data;
}

async function ofSaved(client: PlaybusClient, name: string, data: TestData): Promise<DryRun> {
  try {
    return await client.trials.dryRun({ ...data, playbookId: name });
  } catch (error) {
    if (!(error instanceof PlaybusError) || error.code !== 'playbook_not_found') throw error;
    return client.trials.dryRun({ ...data, automationId: name });
  }
}

function printDryRun(run: DryRun): void {
  print(styled('bold', run.name), styled('dim', ' dry run: nothing was sent or written'));
  printFields({
    Status: status(run.status),
    Message: run.message,
    Question: run.questions[0]?.text,
    Error: run.error && styled('red', run.error),
    Mocked: run.mocked.join(', '),
  });
  printProblems(run.problems);
  if (run.conversation.length > 0) printHeading('Conversation');
  printRows(
    run.conversation.map(({ kind, text }) => [styled('dim', kind), text]),
    '  ',
  );
  if (run.steps.length > 0) printHeading('Steps');
  printSteps(run.steps);
  if (run.actions.length > 0) printHeading('Actions');
  for (const { nodeId, verb, decision, reason, args } of run.actions) {
    const style = ({ allow: 'green', propose: 'yellow', deny: 'red' } as const)[decision];
    print(`  ${nodeId}  ${verb}  `, styled(style, decision), reason ? `  ${reason}` : '');
    print(styled('dim', `    ${glimpse(args, 400)}`));
  }
}
