import { Body, Controller, Param, Query } from '@nestjs/common';
import {
  createRelation,
  deleteRelation,
  type JsonObject,
  listConnections,
  listRelations,
  type Relation,
  type RelationFilter,
} from '@playbus/contracts';
import { ChoiceField, type Listing, listing, ObjectField, TextField, toInstant } from '../edge/dto';
import { type Caller, Route, Who } from '../edge/route';
import { Services } from '../edge/services';
import { type EntityView, toEntityView } from './entity-view';
import { AsOfPageQuery, required, WriteDto } from './entity.dto';

class CreateRelationDto extends WriteDto {
  @TextField()
  sourceEntityId!: string;

  @TextField()
  targetEntityId!: string;

  @TextField()
  type!: string;

  @ObjectField({ optional: true })
  metadata?: JsonObject;
}

class ConnectionQuery extends AsOfPageQuery {
  @TextField({ optional: true, description: 'Of the relation.' })
  type?: string;

  @ChoiceField(['outbound', 'inbound', 'both'], {
    optional: true,
    description: 'Seen from the entity.',
  })
  direction?: RelationFilter['direction'];

  get filter(): RelationFilter {
    const { type, direction, asOf } = this;
    return { relationTypes: type ? [type] : undefined, direction, asOf: toInstant(asOf) };
  }
}

class RelationQuery extends ConnectionQuery {
  @TextField({ optional: true, description: 'The entity at either end.' })
  entityId?: string;
}

@Controller()
export class RelationsController {
  constructor(private readonly services: Services) {}

  @Route('POST', 'relations', 'Relate two entities, unless they already are in this way')
  async create(
    @Who() caller: Caller,
    @Body() { sourceEntityId, targetEntityId, type, metadata }: CreateRelationDto,
  ): Promise<Relation & { status: 'created' | 'skipped' }> {
    const args = { sourceEntityId, targetEntityId, type, metadata, dedupe: true };
    const { created, relation } = await this.services.perform(caller, createRelation, args);
    return { ...relation, status: created ? 'created' : 'skipped' };
  }

  @Route('GET', 'relations', 'List relations, newest first')
  async list(
    @Who() { workspaceId }: Caller,
    @Query() { entityId, filter, page }: RelationQuery,
  ): Promise<Listing<'relations', Relation>> {
    if (filter.direction) required('entityId', entityId);
    return listing(
      'relations',
      await this.services.ask(listRelations, { workspaceId, entityId, ...filter, ...page }),
    );
  }

  @Route('DELETE', 'relations/:id', 'Delete a relation')
  async delete(
    @Who() caller: Caller,
    @Param('id') id: string,
  ): Promise<{ id: string; status: 'deleted' }> {
    return { ...(await this.services.perform(caller, deleteRelation, { id })), status: 'deleted' };
  }

  @Route('GET', 'entities/:id/connections', 'List the entities that are related to one')
  async connections(
    @Who() { workspaceId }: Caller,
    @Param('id') entityId: string,
    @Query() { filter, page }: ConnectionQuery,
  ): Promise<
    Listing<'connections', { entityId: string; entity: EntityView; relations: Relation[] }>
  > {
    const found = await this.services.ask(listConnections, {
      workspaceId,
      ...filter,
      entityId,
      ...page,
    });
    const items = found.items.map(({ entity, relations }) => ({
      entityId: entity.id,
      entity: toEntityView(entity),
      relations,
    }));
    return listing('connections', { ...found, items });
  }
}
