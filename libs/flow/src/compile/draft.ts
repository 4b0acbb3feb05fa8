// A flow as either shape reads it: steps and edges, with the place where each was written.
import type { Json, JsonObject, PathSegments } from '@playbus/contracts';
import type { StepKind } from '@playbus/steps';
import type { FailurePolicy } from '../model';

export interface Draft {
  steps: DraftStep[];
  edges: DraftEdge[];
  entries: DraftStep[];
  /** The steps that `step1`, `step2` and so on name. */
  numbered: (DraftStep | undefined)[];
  precondition?: Written;
}

export interface Written {
  /** The key, as the author spelt it. */
  name: string;
  value: Json;
  at: PathSegments;
}

export interface DraftStep {
  id: string;
  at: PathSegments;
  /** Absent if the kind is unknown. The step then only keeps its place among the others. */
  kind?: StepKind;
  /** The fields that fit their schemas, by their main names. */
  fields: Map<string, Written>;
  /** All its fields, fit or not. */
  source: JsonObject;
  policy: FailurePolicy;
  /** What a generated id was made from. */
  stem?: string;
}

export interface DraftEdge {
  source: DraftStep;
  target: DraftStep;
  /** Out of a loop, `body` leads into it, and `plain` leaves that to Synap's rule. */
  when: 'done' | 'error' | 'body' | 'plain';
  handle?: string;
  at: PathSegments;
}

export function writtenIn(
  object: JsonObject,
  at: PathSegments,
  except: readonly string[] = [],
): Written[] {
  return Object.entries(object)
    .filter(([name]) => !name.startsWith('_') && !except.includes(name))
    .map(([name, value]) => ({ name, value, at: [...at, name] }));
}

export function groupBy<Key, Item>(
  items: readonly Item[],
  keyOf: (item: Item) => Key,
): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}
