import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { type PlaybusClient, PlaybusError } from '@playbus/client';
import type { DraftTarget } from '@playbus/contracts';
import type { Command } from 'commander';
import { print } from '../../output/print';
import { readSourceFiles } from '../files/source-files';
import { TRUST_INPUT, type TrustOption } from '../runs/line-guard';
import { type Invocation, serverCommand } from '../server-command';
import { chat } from './chat';
import { agrees, meetPerson, saveAndSay, savingQuestion } from './keep-draft';
import { showDraft } from './show-draft';

type Options = TrustOption & { edit?: string; yes?: boolean };

export function addCopilotCommands(program: Command): void {
  serverCommand(
    program
      .command('copilot [instruction...]')
      .description('have a playbook written or edited; with no argument, chat')
      .option('--edit <name|file>', 'change this playbook, automation or file')
      .option('-y, --yes', 'save without asking')
      .option(...TRUST_INPUT),
    (invocation: Invocation<Options>, words: string[]) => {
      if (words.length > 0) return draft(invocation, words.join(' '));
      if (invocation.options.edit === undefined) return chat(invocation);
      throw new PlaybusError('invalid_argument', 'Say what to change, after --edit <name|file>.');
    },
  );
}

async function draft(
  { client, options: { edit, yes, json }, answer }: Invocation<Options>,
  instruction: string,
): Promise<void> {
  const file = edit !== undefined && isFile(edit) ? openFile(edit) : undefined;
  const base = file ? { source: file.source } : await findTarget(client, edit);
  const drafted = await client.copilot.draft({ instruction, ...base });
  if (!json) {
    for (const line of drafted.summary.split(/\r?\n/)) print(line);
    showDraft(drafted, edit !== undefined);
  }
  const question = file ? `Write it to ${edit}?` : savingQuestion(drafted);
  if (!yes && (json || !(await confirm(question))))
    return answer({ ...drafted, saved: false }, () => print('Nothing was saved.'));
  if (file) {
    file.replace(drafted.source);
    return answer({ ...drafted, saved: true }, () => print(`Wrote ${edit}. It is not applied.`));
  }
  const playbook = await saveAndSay(client, drafted, json);
  answer({ ...drafted, saved: true, playbook }, () => undefined);
}

/** A playbook comes before an automation of the same name. */
async function findTarget(client: PlaybusClient, name?: string): Promise<DraftTarget> {
  if (name === undefined) return {};
  for (const kind of ['playbook', 'automation'] as const) {
    const found = await client[`${kind}s`].get(name).catch((error: unknown) => {
      if (!(error instanceof PlaybusError) || error.status !== 404) throw error;
    });
    if (found) return { [`${kind}Id`]: found.id };
  }
  throw new PlaybusError('not_found', `There is no playbook, automation or file "${name}".`);
}

async function confirm(question: string): Promise<boolean> {
  const person = await meetPerson();
  return agrees(person, question).finally(() => person.close());
}

function isFile(name: string): boolean {
  return /\.(ya?ml|json)$/i.test(name) || !!statSync(name, { throwIfNoEntry: false })?.isFile();
}

function openFile(path: string): { source: string; replace(text: string): void } {
  const source = readSourceFiles([path])[0]?.source ?? '';
  const bytes = readFileSync(path);
  return {
    source,
    replace(text): void {
      if (!readFileSync(path).equals(bytes))
        throw new PlaybusError('stale_version', `${path} has changed meanwhile. Ask again.`);
      const mark = bytes.toString().startsWith('\uFEFF') && !text.startsWith('\uFEFF');
      writeFileSync(path, mark ? `\uFEFF${text}` : text);
    },
  };
}
