import {
  findPastFacet,
  listFacets,
  listRelations,
  type LoggedEvent,
  Refusal,
  type RelatedQuery,
} from '@playbus/contracts';
import type { FacetState, RelationState, Transition } from '@playbus/records';
import { byAge } from '@playbus/records';
import { everyPage } from '../engine/every-page';
import type { Setting } from '../engine/setting';

/** It holds until the real role next changes, which `over` tells: its `updatedAt`, if it is there. */
interface FacetPatch {
  state?: FacetState;
  over?: string;
}

function addTo<Item>(lists: Map<string, Set<Item>>, key: string, item: Item): void {
  if (!lists.get(key)?.add(item)) lists.set(key, new Set([item]));
}

/** Roles and relations as they were at the virtual moment, with the simulation's own writes. */
export class LinksThen {
  private readonly facets = new Map<string, FacetPatch>();
  private readonly facetIds = new Map<string, Set<string>>();
  private readonly relations = new Map<string, Set<RelationState>>();
  private readonly hiddenRelations = new Set<string>();

  constructor(private readonly setting: Setting) {}

  async facet(id: string): Promise<FacetState | undefined> {
    return this.view(id, await this.realFacet(id));
  }

  async facetsOf(entityId: string): Promise<FacetState[]> {
    const { bus, workspaceId, agenda } = this.setting;
    const found = await everyPage((page) =>
      bus.ask(listFacets, { ...page, workspaceId, entityId, asOf: agenda.time }),
    );
    const real = new Map((found as FacetState[]).map((one) => [one.id, one]));
    const ids = new Set([...real.keys(), ...(this.facetIds.get(entityId) ?? [])]);
    return [...ids].flatMap((id) => this.view(id, real.get(id)) ?? []).sort(byAge);
  }

  async writeFacet({ before, after }: Transition<FacetState>): Promise<void> {
    const facet = (after ?? before) as FacetState;
    this.lay(facet, { state: after, over: (await this.realFacet(facet.id))?.updatedAt });
  }

  /** Newest first. */
  async relationsOf({
    entityId,
    direction,
    relationTypes,
  }: RelatedQuery): Promise<RelationState[]> {
    const { bus, workspaceId, agenda } = this.setting;
    const filter = { workspaceId, entityId, direction, relationTypes, asOf: agenda.time };
    const real = await everyPage((page) => bus.ask(listRelations, { ...page, ...filter }));
    const made = [...(this.relations.get(entityId) ?? [])].filter(
      ({ type, sourceEntityId, targetEntityId }) =>
        (relationTypes?.includes(type) ?? true) &&
        ((direction !== 'inbound' && sourceEntityId === entityId) ||
          (direction !== 'outbound' && targetEntityId === entityId)),
    );
    const kept = (real as RelationState[]).filter(({ id }) => !this.hiddenRelations.has(id));
    return [...kept, ...made].sort(byAge).reverse();
  }

  relate(relation: RelationState): void {
    addTo(this.relations, relation.sourceEntityId, relation);
    addTo(this.relations, relation.targetEntityId, relation);
  }

  /** Takes out what a superseded run did to a role or a relation. */
  undo({ type, subjectId = '', detail }: LoggedEvent): void {
    if (type === 'relation.create.completed') this.hiddenRelations.add(subjectId);
    if (!type.startsWith('entity_facet.') || !detail) return;
    const { before, after } = detail as Transition<FacetState>;
    const facet = (after ?? before) as FacetState;
    this.lay(facet, { state: this.view(facet.id, before), over: after?.updatedAt });
  }

  private lay({ id, entityId }: FacetState, patch: FacetPatch): void {
    this.facets.set(id, patch);
    addTo(this.facetIds, entityId, id);
  }

  private view(id: string, real: FacetState | undefined): FacetState | undefined {
    const patch = this.facets.get(id);
    return patch && patch.over === real?.updatedAt ? patch.state : real;
  }

  private async realFacet(id: string): Promise<FacetState | undefined> {
    const { bus, workspaceId, agenda } = this.setting;
    const found = await bus.ask(findPastFacet, { workspaceId, id, asOf: agenda.time });
    return !found || found instanceof Refusal ? undefined : (found as FacetState);
  }
}
