import { type AsOf, type InWorkspace, notFound, Refusal } from '@playbus/contracts';
import type { RecordReader } from '../records/record-reader';
import { selectEntity } from './select-entities';

/**
 * Refuses the first of the fields that names no entity. If one is deleted after this look, the
 * foreign key makes the write conflict, and so it is decided again.
 */
export async function checkEntitiesExist(
  records: RecordReader,
  scope: InWorkspace & AsOf,
  fields: Record<string, string | undefined>,
): Promise<Refusal | undefined> {
  for (const [path, id] of Object.entries(fields)) {
    if (id === undefined) continue;
    if (await records.count(selectEntity(scope, id))) continue;
    const { kind, code, message } = notFound('entity', id);
    return new Refusal(kind, code, `${path}: ${message}`, [
      { severity: 'error', code, message, path },
    ]);
  }
  return undefined;
}
