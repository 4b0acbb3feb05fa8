import {
  invalidField,
  type NewEntity,
  ownValue,
  type Refusal,
  stringifyJson,
} from '@playbus/contracts';
import { kindKey } from '@playbus/expressions';
import { claimStream } from '../records/claim';
import type { Selection } from '../records/record-reader';
import { ENTITIES } from './entity.table';

/** Where to look for what `dedupeBy` asks about, oldest first, and the claim that guards the look. */
export function duplicatesOf(
  workspaceId: string,
  { profileSlug, properties = {}, dedupeBy }: NewEntity,
): (Selection & { claim: string }) | Refusal | undefined {
  if (dedupeBy === undefined) return undefined;
  const value = ownValue(properties, dedupeBy);
  if (value === undefined || value === '' || typeof value === 'object') {
    const message = `dedupeBy names the property "${dedupeBy}", which must hold text, a number or a boolean.`;
    return invalidField('dedupeBy', 'invalid_dedupe_value', message);
  }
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
