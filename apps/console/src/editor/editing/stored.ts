// Reads and writes a definition as text.
import { PlaybusError } from '@playbus/client';
import {
  type ApplyResult,
  type Definition,
  type DefinitionStatus,
  hasErrors,
  type JsonObject,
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
  const apply = async (dryRun: boolean): Promise<ApplyResult> => {
    const { results, problems } = await client.apply([{ source }], { dryRun });
    if (results[0] && results[0].outcome !== 'refused') return results[0];
    const first = problems.find(({ severity }) => severity === 'error')?.message;
    throw new PlaybusError('invalid_definition', `Not saved. ${first}`, 400, problems);
  };
  const renames = (await apply(true)).id !== definition.id;
  const names = {
    name: document.name,
    ...(document.slug !== definition.slug && { slug: document.slug ?? null }),
  };
  if (renames && isLive(definition.status)) await refuseErrors(source);
  const body = { version, ...(renames && names) };
  const current = await client.request<Definition>('PATCH', pathOf(definition), { body });
  if (current.version !== version) onRenamed(current.version);
  return (await apply(false)).version as number;
}

/** Under a new name the text would pass as a draft, and then be refused with the name already changed. */
async function refuseErrors(source: string): Promise<void> {
  const { problems } = await client.apply([{ source }], { dryRun: true });
  const first = problems.find(({ severity }) => severity === 'error');
  if (first)
    throw new PlaybusError('invalid_definition', `Not saved. ${first.message}`, 400, problems);
}

export function isLive(status: DefinitionStatus): boolean {
  return status === 'active' || status === 'paused';
}
