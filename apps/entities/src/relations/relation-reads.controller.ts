import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import {
  type Action,
  type Connection,
  type ConnectionsRequest,
  type Entity,
  listConnections,
  listRelations,
  type Page,
  type PageRequest,
  queryRelated,
  Refusal,
  type RelatedQuery,
  type Relation,
  type RelationFilter,
} from '@playbus/contracts';
import { type RelationState } from '@playbus/records';
import { checkEntitiesExist } from '../entities/existence';
import { RecordReader } from '../records/record-reader';
import { type RelatedFilter, selectRelated, selectRelations } from './select-relations';

@Controller()
export class RelationReadsController {
  constructor(private readonly records: RecordReader) {}

  @Answers(listRelations)
  async list(request: PageRequest & RelationFilter): Promise<Page<Relation> | Refusal> {
    const missing = await checkEntitiesExist(this.records, request, { entityId: request.entityId });
    return missing ?? this.records.page<RelationState>(selectRelations(request), request);
  }

  @Answers(listConnections)
  async connections(request: ConnectionsRequest): Promise<Page<Connection> | Refusal> {
    const { entityId } = request;
    const page =
      (await checkEntitiesExist(this.records, request, { entityId })) ??
      (await this.records.page<Entity>(selectRelated(request), request));
    if (page instanceof Refusal) return page;
    const relations = await this.leadingTo(page.items, request);
    if (relations instanceof Refusal) return relations;
    const items = new Map(
      page.items.map((entity) => [entity.id, { entity, relations: [] as Relation[] }]),
    );
    for (const relation of relations) {
      const { sourceEntityId, targetEntityId } = relation;
      items
        .get(sourceEntityId === entityId ? targetEntityId : sourceEntityId)
        ?.relations.push(relation);
    }
    return { ...page, items: [...items.values()] };
  }

  @Answers(queryRelated)
  async related({
    workspaceId,
    args,
  }: Action<RelatedQuery>): Promise<{ entities: Entity[]; relations: Relation[] } | Refusal> {
    const filter = { ...args, workspaceId };
    const entities =
      (await checkEntitiesExist(this.records, filter, { entityId: args.entityId })) ??
      (await this.records.all<Entity>({ ...selectRelated(filter), oldestFirst: true }, args.limit));
    if (entities instanceof Refusal) return entities;
    const relations = await this.leadingTo(entities, filter);
    return relations instanceof Refusal ? relations : { entities, relations };
  }

  private leadingTo(entities: Entity[], filter: RelatedFilter): Promise<Relation[] | Refusal> {
    return this.records.all<RelationState>(
      selectRelations(
        filter,
        entities.map(({ id }) => id),
      ),
    );
  }
}
