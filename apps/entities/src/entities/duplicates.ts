import { type NewEntity, Refusal, stringifyJson } from '@playbus/contracts';
import { kindKey } from '@playbus/expressions';
import { dedupeValue } from '@playbus/records';
import { claimStream } from '../records/claim';
import type { Selection } from '../records/record-reader';
import { ENTITIES } from './entity.table';

/** Where to look for what `dedupeBy` asks about, oldest first, and the claim that guards the look. */
export function duplicatesOf(
  workspaceId: string,
  { profileSlug, properties = {}, dedupeBy }: NewEntity,
): (Selection & { claim: string }) | Refusal | undefined {
  if (dedupeBy === undefined) return undefined;
  const value = dedupeValue(properties, dedupeBy);
  if (value instanceof Refusal) return value;
  const kind = kindKey(profileSlug);
  const property = stringifyJson({ [dedupeBy]: value });
  return {
    claim: claimStream('entity', kind, property),
    from: ENTITIES,
    workspaceId,
    where: ({ bind }) => [`record.kind = ${bind(kind)}`, `record.properties @> ${bind(property)}`],
    oldestFirst: true,
    sparse: true,
  };
}
