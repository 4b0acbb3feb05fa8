import type { Entity, Json } from '@playbus/contracts';
import {
  type ClosedFilter,
  compileField,
  equalityKey,
  fieldMatches,
  type Path,
} from '@playbus/expressions';

/** Fields whose value moves with the clock or with any write, or that compare in their own way. */
const UNINDEXED =
  /^(age_|days_since_|hours_since_|(type|profileSlug|version|updated_?at)$)|_?changed_?at$/i;

/** The ids of the entities that have had each key, in any state. A finding must be tested again. */
export class Candidates {
  private readonly ids = new Map<string, Set<string>>();

  constructor(private readonly keysOf: (entity: Entity) => Iterable<string>) {}

  static byField(path: Path): Candidates {
    const read = compileField(path);
    return new Candidates((entity) => {
      const value = read(entity, 0);
      return value === undefined ? [] : keysIn(value);
    });
  }

  add(entity: Entity): void {
    for (const key of this.keysOf(entity))
      if (!this.ids.get(key)?.add(entity.id)) this.ids.set(key, new Set([entity.id]));
  }

  find(keys: string[]): Set<string> {
    return new Set(keys.flatMap((key) => [...(this.ids.get(key) ?? [])]));
  }
}

function keysIn(value: Json): string[] {
  return [value].flat().map(equalityKey);
}

/** The fields that every match of the filter has one of some values in. */
export function lookupsIn(
  filter?: ClosedFilter,
): { field: Path; values: Json[]; keys: string[] }[] {
  return (filter ? fieldMatches(filter.tree) : []).flatMap(({ field, operator, value }) => {
    if (value.kind !== 'literal' || UNINDEXED.test(field[0])) return [];
    const values = operator === 'in' ? [value.value].flat() : [value.value];
    const isPlain = values.every((one) => typeof one !== 'object');
    return isPlain ? [{ field, values, keys: keysIn(values) }] : [];
  });
}
