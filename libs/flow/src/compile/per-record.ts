// A step that reads `step1.deal` runs once per deal: it becomes the body of a loop of the same id.
import { type Json, type JsonObject, memberOf } from '@playbus/contracts';
import { type Behaviour, type ItemResult, skip, type StepKind } from '@playbus/steps';
import type { Place } from '../interpreter/state';
import { frameIn, recordsOf } from './bindings';
import { addNode, newNode, type Site } from './blocks';
import type { Findings } from './context';
import type { Directory } from './directory';
import { join, planJoin } from './join';
import type { Names } from './names';

export const RECORDS_AT_ONCE = 10;

const NOT_DONE = new Set<Json | undefined>(['skipped', 'blocked', 'rejected', 'duplicate']);

/** Says whether the step now runs once per record. */
export function applySingulars(
  site: Site,
  names: Names,
  directory: Directory,
  findings: Findings,
): boolean {
  const { step, node } = site;
  const kind = step.kind as StepKind;
  if (names.singulars.size === 0 || !site.block) return false;
  // Queries are compiled in the order in which they run.
  const used = [...directory.traits.keys()].filter((query) => names.singulars.has(query));
  const plural = used.filter((query) => !directory.traits.get(query)?.single);
  const [first] = plural;
  node.records = (place): (Json | undefined)[] =>
    used.map((query) => names.currentRecord(place, query));
  if (!kind.steers) node.excuse = (place): string | undefined => excuse(place, used, names);
  if (!first) return false;
  if (kind.steers) {
    const message = `The step "${first.step.id}" may find several records, and this step cannot run once for each.`;
    findings.error(
      'singular_not_allowed',
      step.at,
      message,
      'Put it in an "each" over the list, or give the query "limit: 1".',
    );
    return false;
  }
  const plan = planJoin(first, used, directory);
  const joined = used.filter(
    (query) => query === first || plan.some((part) => part.query === query),
  );
  const loose = plural.find((query) => !joined.includes(query));
  if (loose) {
    const message = `Nothing says which record of "${first.step.id}" goes with which of "${loose.step.id}".`;
    const hint =
      'Tie the queries with a filter such as "id IN {{ step1.deals[*].contact_id }}", or use "each".';
    findings.error('singulars_not_tied', step.at, message, hint);
  }
  const { resolve, excuse: reason, risk, records, body, concurrency } = node;
  const inner = newNode(node.id, kind, node.policy);
  addNode(
    names.perRecord,
    Object.assign(inner, {
      resolve,
      excuse: reason,
      risk,
      records,
      body,
      concurrency,
      entry: true,
    }),
  );
  const limit = findings.context.limits.items;
  node.behaviour = oncePerRecord(kind);
  node.resolve = (place): JsonObject => ({ items: join(place, first, plan, joined, limit) });
  node.excuse = undefined;
  node.records = undefined;
  node.body = names.perRecord;
  node.concurrency = RECORDS_AT_ONCE;
  node.implicit = true;
  return true;
}

function excuse(place: Place, used: Site[], names: Names): string | undefined {
  const item = frameIn(place, names.perRecord)?.item;
  const chosen = (query: Site): Json | undefined => memberOf(item, query.step.id);
  const lacking = used.find((query) => chosen(query) === null);
  if (lacking) {
    const present = used.find((query) => typeof chosen(query) === 'number') as Site;
    const id = memberOf(names.currentRecord(place, present), 'id') as string;
    return `The record ${id} of "${present.step.id}" has no partner in "${lacking.step.id}".`;
  }
  const empty = used.find((query) => recordsOf(place, query).length === 0);
  return empty && `The step "${empty.step.id}" found no record.`;
}

function oncePerRecord({ type, output }: StepKind): Behaviour {
  const gather = output?.entities ? allRecords : allResults;
  return {
    type,
    plan: ({ items }) =>
      (items as Json[]).length > 0 ? { type: 'repeat', items: items as Json[] } : skip(gather([])),
    gather,
  };
}

function allResults(items: ItemResult[]): Json {
  const results = items.flat().map(({ output }) => output);
  const skipped = results.filter((result) => NOT_DONE.has(memberOf(result, 'status'))).length;
  return { count: results.length - skipped, skipped, results };
}

/** A query that ran once per record gives one list, like any other. */
function allRecords(items: ItemResult[]): Json {
  const found = items
    .flat()
    .flatMap(({ output }) => (memberOf(output, 'entities') ?? []) as JsonObject[]);
  const entities = [...new Map(found.map((record) => [record.id, record])).values()];
  return { entities, count: entities.length };
}
