// Reads and writes a definition as text.
import { PlaybusError } from '@playbus/client';
import {
  type ApplyResult,
  type Definition,
  type DefinitionStatus,
  hasErrors,
  type JsonObject,
  type Problem,
  type RunnableKind,
  type VersionContent,
} from '@playbus/contracts';
import { writeDefinitionFile } from '@playbus/flow';
import { client } from '../../session/client';
import { setIn } from '../source/edits';
import { valueAt } from '../source/paths';
import { readSource } from '../source/syntax';

export type Runnable = Definition & { kind: RunnableKind };

/** Both in the API and in the console. */
export function pathOf({ kind, id }: Pick<Runnable, 'kind' | 'id'>): string {
  return `/${kind}s/${encodeURIComponent(id)}`;
}

export async function readVersion(definition: Runnable, version: number): Promise<string> {
  const { kind, status } = definition;
  const path = `${pathOf(definition)}/versions/${version}`;
  const { document, source } = await client.request<VersionContent>('GET', path);
  if (source === null)
    return writeDefinitionFile({ kind, document, source, status, defaultStatus: status }).source;
  // A file's own name may have stood in for the definition's.
  const { value } = readSource(source);
  const isNamed = value === undefined || valueAt(value, ['name']) || valueAt(value, ['slug']);
  return isNamed ? source : setIn(source, ['name'], document.name, Object.keys(document));
}

/** A text that names a status would set it again when saved, so it must follow the definition's. */
export function withStatus(text: string, { status, problems }: Runnable): string {
  const named = text.includes('status') && valueAt(readSource(text).value, ['status']);
  const isHeldBack = status === 'draft' && hasErrors(problems);
  return named && !isHeldBack ? setIn(text, ['status'], status) : text;
}

/** Only `/apply` keeps a text as it is. It goes by name and takes no version, so both are settled first. */
export async function saveText(
  definition: Runnable,
  version: number,
  source: string,
  document: JsonObject,
  onRenamed: (version: number) => void,
): Promise<number> {
  const preview = await client.apply([{ source }], { dryRun: true });
  const renames = preview.results[0]?.id !== definition.id;
  // Under a new name or slug the text passes for another definition, whose name may then seem taken.
  const problems = preview.problems.filter(({ code }) => !renames || code !== 'name_taken');
  if (isLive(definition.status) || preview.results[0]?.outcome === 'refused')
    refuseErrors(problems);
  const slug = document.slug === definition.slug ? undefined : (document.slug ?? null);
  const body = { version, ...(renames && { name: document.name, slug }) };
  const current = await client.request<Definition>('PATCH', pathOf(definition), { body });
  if (current.version !== version) onRenamed(current.version);
  const applied = await client.apply([{ source }]);
  const [{ outcome, version: saved }] = applied.results as [ApplyResult];
  if (outcome === 'refused') refuseErrors(applied.problems);
  return saved as number;
}

function refuseErrors(problems: Problem[]): void {
  const first = problems.find(({ severity }) => severity === 'error');
  if (first)
    throw new PlaybusError('invalid_definition', `Not saved. ${first.message}`, 400, problems);
}

export function isLive(status: DefinitionStatus): boolean {
  return status === 'active' || status === 'paused';
}
