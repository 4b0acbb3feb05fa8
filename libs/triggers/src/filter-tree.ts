import { equalityKey, type Scope } from '@playbus/expressions';
import type { FilterTest } from './filter-tests';

/** Several `$in` lists on one trigger multiply. Past this many places, the rest are just tested. */
const MAX_PLACES = 1024;
const MAX_LOOKUPS = 16;

interface Split<Entry> {
  read: FilterTest['read'];
  branches: Map<string, FilterTree<Entry>>;
}

export interface Lookup extends Pick<FilterTest, 'field' | 'read'> {
  keys: string[];
}

/** The tests to hash on, in an order that triggers with the same fields share. */
export function lookupsOf(tests: Pick<FilterTest, 'field' | 'accepts' | 'read'>[]): Lookup[] {
  const lookups = tests
    .flatMap(({ field, read, accepts }) =>
      accepts ? [{ field, read, keys: [...new Set(accepts.map(equalityKey))] }] : [],
    )
    .sort((a, b) => a.keys.length - b.keys.length || (a.field < b.field ? -1 : 1));
  let places = 1;
  return lookups.slice(0, MAX_LOOKUPS).filter(({ keys }) => {
    places *= keys.length;
    return places <= Math.max(MAX_PLACES, keys.length);
  });
}

/** Narrows entries down by one hash lookup for each field that they test for equality. */
export class FilterTree<Entry> {
  private readonly entries = new Set<Entry>();
  private readonly splits = new Map<string, Split<Entry>>();

  get isEmpty(): boolean {
    return this.entries.size === 0 && this.splits.size === 0;
  }

  add(entry: Entry, [lookup, ...rest]: Lookup[]): void {
    if (!lookup) {
      this.entries.add(entry);
      return;
    }
    const split: Split<Entry> = this.splits.get(lookup.field) ?? {
      read: lookup.read,
      branches: new Map(),
    };
    this.splits.set(lookup.field, split);
    for (const key of lookup.keys) {
      const branch = split.branches.get(key) ?? new FilterTree<Entry>();
      split.branches.set(key, branch);
      branch.add(entry, rest);
    }
  }

  remove(entry: Entry, [lookup, ...rest]: Lookup[]): void {
    if (!lookup) {
      this.entries.delete(entry);
      return;
    }
    const branches = this.splits.get(lookup.field)?.branches;
    for (const key of lookup.keys) {
      const branch = branches?.get(key);
      branch?.remove(entry, rest);
      if (branch?.isEmpty) branches?.delete(key);
    }
    if (branches?.size === 0) this.splits.delete(lookup.field);
  }

  /** Adds every entry that may match, and few that do not. */
  collect(scope: Scope, found: Set<Entry>): void {
    for (const entry of this.entries) found.add(entry);
    for (const { read, branches } of this.splits.values()) {
      const value = read(scope);
      const keys = Array.isArray(value) ? new Set(value.map(equalityKey)) : [equalityKey(value)];
      for (const key of keys) branches.get(key)?.collect(scope, found);
    }
  }
}
