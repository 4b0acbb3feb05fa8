import { inAnyCase, isUuid } from '@playbus/event-store';
import type { ObjectLiteral, SelectQueryBuilder } from 'typeorm';

/** Longer than any handle, address or name of a workspace. */
const MAX_LENGTH = 400;

/** Finds a row by id, or by a name in any letter case, however its accents were typed. */
export async function findNamed<Row extends ObjectLiteral>(
  rows: () => SelectQueryBuilder<Row>,
  column: 'handle' | 'email' | 'name',
  reference: string,
): Promise<Row | null> {
  const matches = isUuid(reference) ? 'id = :reference' : `lower(${column}) = lower(:reference)`;
  const found = await rows().andWhere(matches, { reference }).getOne();
  if (found || !/\P{ASCII}/u.test(reference) || reference.length > MAX_LENGTH) return found;
  // The index knows only the cases of ASCII, so this one scans.
  const pattern = `^${inAnyCase(reference.normalize())}$`;
  return rows()
    .andWhere(`normalize(${column}) ~ :pattern`, { pattern })
    .orderBy('created_at')
    .getOne();
}
