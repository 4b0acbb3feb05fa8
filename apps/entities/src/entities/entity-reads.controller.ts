import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import {
  type Action,
  type AsOf,
  type ById,
  countKinds,
  type Entity,
  type EntityFilter,
  type EntityQuery,
  type EntityRevision,
  type Facet,
  findEntity,
  type InWorkspace,
  type KindCount,
  listEntities,
  listEntityHistory,
  listKinds,
  lookUpEntity,
  notFound,
  type Page,
  type PageRequest,
  queryEntities,
  Refusal,
} from '@playbus/contracts';
import { EventLog } from '@playbus/event-store';
import type { ClosedFilter } from '@playbus/expressions';
import { type FacetState } from '@playbus/records';
import { Settings } from '@playbus/service';
import { DataSource } from 'typeorm';
import { selectFacets } from '../facets/facet.table';
import { RecordReader } from '../records/record-reader';
import { readHistory } from './history';
import { readKindCounts, readKinds } from './kinds';
import { checkLinkedFields } from './linked-fields';
import { planSearch } from './plan-search';
import { readFilter } from './read-filter';
import { selectEntity } from './select-entities';

@Controller()
export class EntityReadsController {
  constructor(
    private readonly log: EventLog,
    private readonly database: DataSource,
    private readonly records: RecordReader,
    private readonly settings: Settings,
  ) {}

  @Answers(findEntity)
  async find(request: ById & AsOf): Promise<Entity | Refusal> {
    const { id } = request;
    return (await this.records.first<Entity>(selectEntity(request, id))) ?? notFound('entity', id);
  }

  @Answers(lookUpEntity)
  async lookUp({
    workspaceId,
    args: { id },
  }: Action<{ id: string }>): Promise<(Entity & { facets: Facet[] }) | Refusal> {
    const [entity, facets] = await Promise.all([
      this.find({ workspaceId, id }),
      this.records.all<FacetState>({ ...selectFacets({ workspaceId }, id), oldestFirst: true }),
    ]);
    if (entity instanceof Refusal) return entity;
    return facets instanceof Refusal ? facets : { ...entity, facets };
  }

  @Answers(listEntities)
  async list(request: PageRequest & EntityFilter): Promise<Page<Entity> | Refusal> {
    const { workspaceId, asOf, profileSlug: kind, q: text } = request;
    const now = asOf ? Date.parse(asOf) : Date.now();
    const filter = request.filter === undefined ? undefined : readFilter(request.filter, now);
    if (filter instanceof Refusal) return filter;
    const search = { workspaceId, asOf, kind, filter, text };
    const page = await this.records.page<Entity>(await planSearch(this.database, search), request);
    if (page instanceof Refusal || page.items.length > 0 || request.cursor) return page;
    return (await checkLinkedFields(this.database, search)) ?? page;
  }

  @Answers(queryEntities)
  async query({
    workspaceId,
    args: { kind, filter, sort, limit },
  }: Action<EntityQuery>): Promise<{ entities: Entity[] } | Refusal> {
    const search = {
      workspaceId,
      kind,
      filter: filter as unknown as ClosedFilter | undefined,
      sort,
    };
    const selection = await planSearch(this.database, search);
    const entities = await this.records.all<Entity>({ ...selection, oldestFirst: true }, limit);
    if (entities instanceof Refusal) return entities;
    if (entities.length > 0) return { entities };
    return (await checkLinkedFields(this.database, search)) ?? { entities };
  }

  @Answers(listEntityHistory)
  history(request: PageRequest & ById): Promise<Page<EntityRevision> | Refusal> {
    return readHistory(this.log, request, this.settings.limits.outputBytes);
  }

  @Answers(countKinds)
  kindCounts(request: PageRequest): Promise<Page<KindCount>> {
    return readKindCounts(this.database, request);
  }

  @Answers(listKinds)
  kinds({ workspaceId }: InWorkspace): Promise<string[]> {
    return readKinds(this.database, workspaceId);
  }
}
