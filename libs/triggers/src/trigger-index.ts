import { type ChangeTest, changeTest } from './data-change';
import type { EventTrigger } from './event-trigger';
import { type FilterTest, filterTests, type MatchedEvent, scopeOf } from './filter-tests';
import { FilterTree, type Lookup, lookupsOf } from './filter-tree';
import { isInterim, WILDCARD } from './pattern';

interface Entry<Value> {
  value: Value;
  rank: number;
  segments: string[];
  tests: FilterTest[];
  change?: ChangeTest;
  lookups: Lookup[];
}

/** A node of the pattern trie, with the triggers whose pattern ends at it. */
class PatternNode<Value> {
  readonly next = new Map<string, PatternNode<Value>>();
  readonly triggers = new FilterTree<Entry<Value>>();

  remove(entry: Entry<Value>, depth: number): void {
    const segment = entry.segments[depth];
    if (segment === undefined) return this.triggers.remove(entry, entry.lookups);
    const child = this.next.get(segment);
    child?.remove(entry, depth + 1);
    if (child?.next.size === 0 && child.triggers.isEmpty) this.next.delete(segment);
  }
}

/** Finds the triggers for an event without looking at the others. */
export class TriggerIndex<Value> {
  private readonly root = new PatternNode<Value>();
  private readonly entries = new Map<Value, Entry<Value>[]>();
  private added = 0;

  /** One value may be added with several triggers. Filters with problems match nothing. */
  add(trigger: EventTrigger, value: Value): void {
    const tests = filterTests(trigger.filters);
    const change = trigger.on && changeTest(trigger);
    if (!tests || (trigger.on && !change)) return;
    const segments = trigger.eventPattern.split('.');
    const lookups = lookupsOf([...tests, ...(change?.lookups ?? [])]);
    const entry = { value, rank: this.added++, segments, tests, change, lookups };
    let node = this.root;
    for (const segment of segments) {
      const child = node.next.get(segment) ?? new PatternNode<Value>();
      node.next.set(segment, child);
      node = child;
    }
    node.triggers.add(entry, entry.lookups);
    this.entries.set(value, [...(this.entries.get(value) ?? []), entry]);
  }

  /** Removes every trigger that was added with this value. */
  remove(value: Value): void {
    for (const entry of this.entries.get(value) ?? []) this.root.remove(entry, 0);
    this.entries.delete(value);
  }

  /** Each matching value once, in the order of adding. */
  match(event: MatchedEvent): Value[] {
    const trees = this.treesFor(event.type.split('.'));
    if (trees.length === 0) return [];
    const scope = scopeOf(event);
    const candidates = new Set<Entry<Value>>();
    for (const tree of trees) tree.collect(scope, candidates);
    const matching = [...candidates]
      .filter(
        ({ tests, change }) => tests.every((test) => test.holds(scope)) && !change?.miss(scope),
      )
      .sort((a, b) => a.rank - b.rank);
    return [...new Set(matching.map(({ value }) => value))];
  }

  private treesFor(segments: string[]): FilterTree<Entry<Value>>[] {
    const wildcardMayEnd = !isInterim(segments);
    const trees: FilterTree<Entry<Value>>[] = [];
    const visit = (node: PatternNode<Value>, depth: number): void => {
      const segment = segments[depth];
      if (segment === undefined) return;
      const exact = node.next.get(segment);
      const any = node.next.get(WILDCARD);
      if (exact && depth === segments.length - 1) trees.push(exact.triggers);
      if (any && wildcardMayEnd) trees.push(any.triggers);
      if (exact) visit(exact, depth + 1);
      if (any && any !== exact) visit(any, depth + 1);
    };
    visit(this.root, 0);
    return trees;
  }
}
