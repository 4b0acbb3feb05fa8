import { kindKey, type Path } from '@playbus/expressions';
import { hasPlaceholder } from '@playbus/steps';
import { leadsTo } from '../model';
import type { Site } from './blocks';
import { type Draft, type DraftStep, groupBy } from './draft';
import { stepNumber } from './step-ids';

/** `field` of this query's records equals `path` of a record of the earlier query `source`. */
export interface Tie {
  field: Path;
  source: Site;
  path: Path;
}

/** What is known of a step once it is compiled. */
export interface Traits {
  perRecord: boolean;
  /** A query that finds one record at most. */
  single: boolean;
  ties: Tie[];
}

/** All the steps of a flow, as references find them. */
export class Directory {
  readonly traits = new Map<Site, Traits>();
  private readonly byId: Map<string, Site>;
  private readonly setters: Map<string, { site: Site }[]>;
  private readonly queries: Map<string | undefined, Site[]>;

  constructor(
    private readonly draft: Draft,
    private readonly sites: Map<DraftStep, Site>,
  ) {
    const all = [...sites.values()];
    const fills = all.flatMap(
      (site) => site.step.kind?.fills?.(site.step.source).map((name) => ({ name, site })) ?? [],
    );
    this.byId = new Map(all.map((site) => [site.step.id, site]));
    this.setters = groupBy(fills, ({ name }) => name);
    this.queries = groupBy(all, foundKind);
  }

  get ids(): string[] {
    return [...this.byId.keys()];
  }

  get variables(): string[] {
    return [...this.setters.keys()];
  }

  /** By id, or as `stepN`. */
  find(name: string): Site | undefined {
    return (
      this.byId.get(name) ??
      this.sites.get(this.draft.numbered[stepNumber(name) ?? -1] as DraftStep)
    );
  }

  settersOf(variable: string): Site[] {
    return this.setters.get(variable)?.map(({ site }) => site) ?? [];
  }

  /** The last query for this kind of record that `reader` can see. */
  nearestQuery(name: string, reader: Site): Site | undefined {
    return this.queries
      .get(kindKey(name))
      ?.findLast((query) => query !== reader && sees(reader, query));
  }
}

/** For a query whose kind is written out: the `kindKey` of that. */
export function foundKind({ step: { kind, source } }: Site): string | undefined {
  const name = kind?.finds && source[kind.finds];
  return name && typeof name === 'string' && !hasPlaceholder(name as string | number)
    ? kindKey(name)
    : undefined;
}

/** The site itself and the loops around it, innermost first. */
export function lineage(site: Site | undefined): Site[] {
  return site ? [site, ...lineage(site.loop)] : [];
}

/** Whether `target` has ended by the time `reader` starts. A step that never runs may read anything. */
export function sees(reader: Site, target: Site): boolean {
  const peer = lineage(reader).find(({ block }) => block === target.block);
  return !reader.block || (peer !== undefined && leadsTo(target.node, peer.node));
}

/** Whether `setter` can have run before `reader`, if only in an earlier item or pass. */
export function mayPrecede(setter: Site, reader: Site): boolean {
  const first = lineage(setter).at(-1) as Site;
  const second = lineage(reader).at(-1) as Site;
  if (!reader.block || !first.block) return !reader.block;
  if (first === second && reader.loop) return true;
  return first.block.jumps.length > 0 || leadsTo(first.node, second.node);
}
