// Pairs the records of several queries through the filters that tied them.
import type { Json, JsonObject } from '@playbus/contracts';
import { compileField, equalityKey, type Path } from '@playbus/expressions';
import { InputFault } from '@playbus/steps';
import type { Place } from '../interpreter/state';
import { recordsOf } from './bindings';
import type { Site } from './blocks';
import type { Directory } from './directory';
import { groupBy } from './draft';

type KeysOf = (record: JsonObject, now: number) => string[];

/** A tie, seen from a query that is joined already. */
interface Link {
  from: Site;
  fromKeys: KeysOf;
  to: Site;
  toKeys: KeysOf;
}

/** The queries to bring in after the first, in order, each with its links to those before it. */
export type JoinPlan = { query: Site; links: Link[] }[];

/** For each query, the index of a record. */
type Row = Map<Site, number>;

function keysAt(path: Path): KeysOf {
  const read = compileField(path);
  return (record, now) => {
    const value = read(record, now) ?? null;
    return (Array.isArray(value) ? value : [value]).filter((one) => one !== null).map(equalityKey);
  };
}

/** Takes the shortest way from `first` to each of the `wanted` that ties lead to at all. */
export function planJoin(first: Site, wanted: Site[], directory: Directory): JoinPlan {
  // Ties lead to earlier queries, so this finds every query that the wanted ones depend on.
  const involved = new Set([first, ...wanted]);
  const links: Link[] = [];
  for (const site of involved) {
    for (const { field, source, path } of directory.traits.get(site)?.ties ?? []) {
      const [mine, theirs] = [keysAt(field), keysAt(path)];
      involved.add(source);
      links.push({ from: source, fromKeys: theirs, to: site, toKeys: mine });
      links.push({ from: site, fromKeys: mine, to: source, toKeys: theirs });
    }
  }
  const cameFrom = new Map<Site, Site | undefined>([[first, undefined]]);
  for (const site of cameFrom.keys()) {
    for (const { from, to } of links)
      if (from === site && !cameFrom.has(to)) cameFrom.set(to, site);
  }
  const wayTo = (site: Site | undefined): Site[] =>
    site && cameFrom.has(site) ? [...wayTo(cameFrom.get(site)), site] : [];
  const order = [...new Set([first, ...wanted.flatMap(wayTo)])];
  return order.slice(1).map((query, index) => ({
    query,
    links: links.filter(({ from, to }) => to === query && order.slice(0, index + 1).includes(from)),
  }));
}

/**
 * One item for each set of partners: the index of its record in each of the `used` queries, by the
 * query's id. A record without partners gets an item too, in which the others are null.
 */
export function join(
  place: Place,
  first: Site,
  plan: JoinPlan,
  used: Site[],
  limit: number,
): Json[] {
  const start = recordsOf(place, first).map((_record, index): Row => new Map([[first, index]]));
  const rows = plan.reduce((before, step) => extend(place, before, step, limit), start);
  const alone = used.flatMap((query) => {
    const paired = new Set(rows.map((row) => row.get(query)));
    return recordsOf(place, query).flatMap((_record, index): Row[] =>
      paired.has(index) ? [] : [new Map([[query, index]])],
    );
  });
  const position = (row: Row): number => row.get(first) ?? start.length;
  const items = [...rows, ...alone]
    .sort((left, right) => position(left) - position(right))
    .map((row) => used.map((query) => [query.step.id, row.get(query) ?? null] as const));
  // Two ways through a query in between are still one pair.
  return [...new Map(items.map((item) => [item.join(), Object.fromEntries(item)])).values()];
}

function extend(
  place: Place,
  rows: Row[],
  { query, links }: JoinPlan[number],
  limit: number,
): Row[] {
  const { now } = place;
  const matchers = links.map(({ from, fromKeys, toKeys }) => {
    const entries = recordsOf(place, query).flatMap((record, index) =>
      toKeys(record, now).map((key) => ({ key, index })),
    );
    const byKey = groupBy(entries, ({ key }) => key);
    const records = recordsOf(place, from);
    return (row: Row): Set<number> => {
      const keys = fromKeys(records[row.get(from) as number] as JsonObject, now);
      return new Set(keys.flatMap((key) => byKey.get(key)?.map(({ index }) => index) ?? []));
    };
  });
  const extended: Row[] = [];
  for (const row of rows) {
    const [candidates = [], ...others] = matchers.map((match) => match(row));
    for (const index of candidates) {
      if (others.every((other) => other.has(index))) extended.push(new Map(row).set(query, index));
    }
    if (extended.length > limit) {
      throw new InputFault(
        'too_many_items',
        `The records make more than ${limit} pairs, which is the limit of a loop.`,
      );
    }
  }
  return extended;
}
