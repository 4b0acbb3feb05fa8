import type { PlaybusClient } from '@playbus/client';
import type { CopilotDraft, Definition } from '@playbus/contracts';
import { print } from '../../output/print';
import { atTerminal, fromLines, type Respondent, type Vet } from '../runs/respondents';

export async function meetPerson(quiet = false): Promise<Respondent> {
  return process.stdin.isTTY ? atTerminal() : fromLines(quiet);
}

/** A question of the command's own. Nothing, if no answer will come. */
export function prompt(
  person: Respondent,
  text: string,
  vet?: Vet,
  options?: string[],
): Promise<string | undefined> {
  return person.ask({ id: '', userId: '', askedAt: '', type: 'any', text, options }, vet);
}

export async function agrees(person: Respondent, question: string, vet?: Vet): Promise<boolean> {
  return /^y(es)?$/i.test((await prompt(person, question, vet, ['no', 'yes']))?.trim() ?? '');
}

export function savingQuestion({ name, version }: CopilotDraft): string {
  return version
    ? `Save it as version ${version + 1} of "${name}"?`
    : `Save "${name}" as a new playbook?`;
}

export async function saveAndSay(
  client: PlaybusClient,
  draft: CopilotDraft,
  quiet?: boolean,
): Promise<Definition> {
  const saved = await client.copilot.save(draft);
  if (!quiet) print(`Saved "${saved.name}" as version ${saved.version}. It is ${saved.status}.`);
  return saved;
}
