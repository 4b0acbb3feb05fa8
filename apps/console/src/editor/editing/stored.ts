// Reads and writes a definition as text.
import {
  type Definition,
  type DefinitionStatus,
  hasErrors,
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

/** Refused if `version` is no longer the latest. Gives the version that holds the text. */
export async function saveText(
  definition: Runnable,
  version: number,
  source: string,
): Promise<number> {
  const body = { source, version };
  return (await client.request<Definition>('PATCH', pathOf(definition), { body })).version;
}

export function isLive(status: DefinitionStatus): boolean {
  return status === 'active' || status === 'paused';
}
