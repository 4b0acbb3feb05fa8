import {
  type Action,
  attachFacet,
  createEntity,
  createRelation,
  detachFacet,
  type Entity,
  type EntityChange,
  type EntityQuery,
  type FacetChange,
  type FacetReference,
  type Json,
  lookUpEntity,
  type NewEntity,
  type NewEvent,
  type NewFacet,
  type NewRelation,
  notFound,
  ownValue,
  queryEntities,
  queryRelated,
  Refusal,
  type RelatedQuery,
  type Relation,
  updateEntity,
  updateFacet,
} from '@playbus/contracts';
import type { Decision } from '@playbus/event-store';
import { equal, kindKey } from '@playbus/expressions';
import {
  byAge,
  decideAttach,
  decideCreate,
  decideFacetUpdate,
  decideRelate,
  decideUpdate,
  dedupeValue,
  duplicateQuery,
  facetDetached,
  facetId,
  type FacetState,
  type Transition,
} from '@playbus/records';
import type { Setting } from '../engine/setting';
import type { EntitiesThen } from './entities-then';
import type { LinksThen } from './links-then';

type Answer = Promise<Decision<unknown> | Refusal>;

function giving(result: unknown): Decision<unknown> {
  return { events: [], result };
}

/** The verbs of the entities service, on the simulation's records and with that service's rules. */
export class RecordVerbs {
  readonly handlers = new Map<string, (action: Action<never>) => Answer>([
    [queryEntities.name, (action): Answer => this.query(action)],
    [lookUpEntity.name, (action): Answer => this.lookUp(action)],
    [queryRelated.name, (action): Answer => this.related(action)],
    [createEntity.name, (action): Answer => this.create(action)],
    [updateEntity.name, (action): Answer => this.update(action)],
    [createRelation.name, (action): Answer => this.relate(action)],
    [attachFacet.name, (action): Answer => this.writing(this.attach(action))],
    [updateFacet.name, (action): Answer => this.writing(this.changeFacet(action))],
    [detachFacet.name, (action): Answer => this.writing(this.detach(action))],
  ]);

  constructor(
    private readonly setting: Setting,
    private readonly entities: EntitiesThen,
    private readonly links: LinksThen,
  ) {}

  private async query({ args }: Action<EntityQuery>): Answer {
    const entities = await this.entities.query(args);
    return entities instanceof Refusal ? entities : giving({ entities });
  }

  private async lookUp({ args: { id } }: Action<{ id: string }>): Answer {
    const entity = await this.entities.find(id);
    if (!entity) return notFound('entity', id);
    return giving({ ...entity, facets: await this.links.facetsOf(id) });
  }

  private async related({ args }: Action<RelatedQuery>): Answer {
    const { entityId, propertyEquals = {}, propertyAnyEquals = {}, excludeEntityId, limit } = args;
    const missing = await this.missing(entityId);
    if (missing) return missing;
    const relations = await this.links.relationsOf(args);
    const farEnd = ({ sourceEntityId, targetEntityId }: Relation): string =>
      sourceEntityId === entityId ? targetEntityId : sourceEntityId;
    const [all, any] = [Object.entries(propertyEquals), Object.entries(propertyAnyEquals)];
    const found: Entity[] = [];
    for (const id of new Set(relations.map(farEnd))) {
      const entity = id === excludeEntityId ? undefined : await this.entities.find(id);
      const has = ([name, value]: [string, Json]): boolean =>
        equal(ownValue(entity?.properties ?? {}, name), value);
      if (entity && all.every(has) && (any.length === 0 || any.some(has))) found.push(entity);
    }
    const entities = found.sort(byAge).slice(0, limit);
    const ids = new Set(entities.map(({ id }) => id));
    return giving({ entities, relations: relations.filter((one) => ids.has(farEnd(one))) });
  }

  private async create(action: Action<NewEntity>): Answer {
    const { agenda, limits } = this.setting;
    const duplicate = await this.duplicateOf(action.args);
    if (duplicate instanceof Refusal) return duplicate;
    if (duplicate) return giving({ created: false, entity: duplicate });
    const { id } = action.args;
    const state = id === undefined ? undefined : await this.entities.find(id);
    const decision = decideCreate({ version: 0, state }, action, agenda.time, limits);
    if (decision instanceof Refusal) return decision;
    this.entities.create(decision.result);
    return { events: decision.events, result: { created: true, entity: decision.result } };
  }

  private async duplicateOf(args: NewEntity): Promise<Entity | Refusal | undefined> {
    const { profileSlug: kind, properties = {}, dedupeBy } = args;
    if (dedupeBy === undefined) return undefined;
    const value = dedupeValue(properties, dedupeBy);
    if (value instanceof Refusal) return value;
    const { now } = this.setting.agenda;
    const found = await this.entities.query(duplicateQuery(kind, dedupeBy, value, now));
    return found instanceof Refusal ? found : found[0];
  }

  private async update({ args }: Action<EntityChange>): Answer {
    const { agenda, limits } = this.setting;
    const state = await this.entities.find(args.id);
    const decision = decideUpdate({ version: 0, state }, args, agenda.time, limits);
    if (!(decision instanceof Refusal) && decision.events.length > 0)
      await this.entities.update(decision.result);
    return decision;
  }

  private async relate(action: Action<NewRelation>): Answer {
    const { sourceEntityId: entityId, targetEntityId, type, dedupe } = action.args;
    const { agenda, limits } = this.setting;
    const decision =
      (await this.missing(entityId, targetEntityId)) ?? decideRelate(action, agenda.time, limits);
    if (decision instanceof Refusal) return decision;
    const alike = dedupe
      ? await this.links.relationsOf({ entityId, direction: 'outbound', relationTypes: [type] })
      : [];
    const existing = alike.find((one) => one.targetEntityId === targetEntityId);
    if (existing) return giving({ created: false, relation: existing });
    this.links.relate(decision.result);
    return { events: decision.events, result: { created: true, relation: decision.result } };
  }

  private async attach(action: Action<NewFacet>): Answer {
    const { agenda, limits } = this.setting;
    const missing = await this.missing(action.args.entityId, action.args.contextEntityId);
    const state = await this.links.facet(facetId(action));
    return missing ?? decideAttach({ version: 0, state }, action, agenda.time, limits);
  }

  private async changeFacet({ args }: Action<FacetChange>): Answer {
    const { agenda, limits } = this.setting;
    const name = args.facetId ?? `${args.slug} of ${args.entityId}`;
    const facet = (await this.findFacet(args)) ?? notFound('facet', name);
    return facet instanceof Refusal ? facet : decideFacetUpdate(facet, args, agenda.time, limits);
  }

  private async detach({ args }: Action<FacetReference>): Answer {
    const facet = await this.findFacet(args);
    if (facet instanceof Refusal) return facet;
    return { events: facet ? [facetDetached(facet)] : [], result: { facetId: facet?.id ?? null } };
  }

  private async writing(answer: Answer): Answer {
    const decision = await answer;
    const events: NewEvent[] = decision instanceof Refusal ? [] : decision.events;
    for (const { detail } of events) await this.links.writeFacet(detail as Transition<FacetState>);
    return decision;
  }

  private async findFacet(reference: FacetReference): Promise<FacetState | Refusal | undefined> {
    const { facetId: id, entityId = '', slug = '' } = reference;
    if (id !== undefined) return this.links.facet(id);
    const missing = await this.missing(entityId);
    if (missing) return missing;
    const facets = await this.links.facetsOf(entityId);
    const [facet, second] = facets.filter((one) => kindKey(one.slug) === kindKey(slug));
    const message = `The entity "${entityId}" has the role "${slug}" in several contexts.`;
    return second ? new Refusal('conflict', 'ambiguous_facet', message) : facet;
  }

  private async missing(...ids: (string | undefined)[]): Promise<Refusal | undefined> {
    for (const id of ids)
      if (id !== undefined && !(await this.entities.find(id))) return notFound('entity', id);
    return undefined;
  }
}
