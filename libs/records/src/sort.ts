import type { Entity, EntityQuery, Json } from '@playbus/contracts';
import { compileField, instantOf, order, type Path } from '@playbus/expressions';

const BOOLEAN = 3;
const NOTHING = 4;

function rankOf(value: Json): number {
  if (typeof value === 'boolean') return BOOLEAN;
  if (!Number.isNaN(order(value, 0))) return 0;
  if (instantOf(value) !== undefined) return 1;
  return Number.isNaN(order(value, 'text')) ? NOTHING : 2;
}

/** As `orderSql` has it: numbers, dates, text, booleans, then the rest; ties go oldest first. */
export function sorted(entities: Entity[], sort: EntityQuery['sort'] = [], now: number): Entity[] {
  if (entities.length < 2) return entities;
  const readers = sort.map(({ field }) => {
    const path = field.split('.').map((name) => (/^\d+$/.test(name) ? Number(name) : name));
    return compileField(path as unknown as Path);
  });
  const rows = entities.map((entity) => {
    const values = readers.map((read) => read(entity, now) ?? null);
    return { entity, values, ranks: values.map(rankOf) };
  });
  rows.sort((left, right) => {
    for (const [index, { direction }] of sort.entries()) {
      const rank = left.ranks[index] as number;
      if (rank !== right.ranks[index]) return rank - (right.ranks[index] as number);
      const [a, b] = [left.values[index], right.values[index]];
      const difference = rank === BOOLEAN ? Number(a) - Number(b) : order(a, b);
      if (difference) return direction === 'desc' ? -difference : difference;
    }
    return byAge(left.entity, right.entity);
  });
  return rows.map(({ entity }) => entity);
}

type Dated = Pick<Entity, 'id' | 'createdAt'>;

export function byAge(left: Dated, right: Dated): number {
  if (left.createdAt !== right.createdAt) return left.createdAt < right.createdAt ? -1 : 1;
  return left.id < right.id ? -1 : 1;
}
