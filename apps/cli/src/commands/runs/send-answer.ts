import { readFile, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename } from 'node:path';
import { type PlaybusClient, PlaybusError } from '@playbus/client';
import type { Question, Run } from '@playbus/contracts';

/** One line that ends as a document's name does, or starts as a path does, and has no label. */
const PATH = /^(?!.*: )(?:.+\.(?:pdf|docx?|json|txt|md)|(?:~|\.\.?)?\/.+)$/i;

/** Where a document is asked for, a path sends that file. Anything else is sent as typed. */
export async function sendAnswer(
  { runs }: PlaybusClient,
  runId: string,
  text: string,
  question?: Question,
): Promise<Run> {
  // A terminal quotes or escapes the path of a file that is dragged into it.
  const typed = text
    .trim()
    .replace(/^(['"])(.*)\1$/, '$2')
    .replaceAll('\\ ', ' ');
  if (question?.type !== 'document' || !PATH.test(typed)) {
    return runs.answer(runId, text, question?.id);
  }
  const path = typed.replace(/^~(?=\/)/, homedir);
  const bytes = await stat(path)
    .then((found) => (found.isFile() ? readFile(path) : undefined))
    .catch(() => undefined);
  if (!bytes) throw new PlaybusError('unreadable_file', `There is no file to read at ${path}.`);
  return runs.upload(runId, new File([bytes], basename(path)), question.id);
}
