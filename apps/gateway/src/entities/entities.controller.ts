import { Body, Controller, Param, Query } from '@nestjs/common';
import {
  createEntity,
  deleteEntity,
  type EntityRevision,
  findEntity,
  listEntities,
  listEntityHistory,
  updateEntity,
} from '@playbus/contracts';
import { type Listing, listing, PageQuery, toInstant } from '../edge/dto';
import { type Caller, Route, Who } from '../edge/route';
import { Services } from '../edge/services';
import { type EntityView, toEntityView } from './entity-view';
import {
  AsOfQuery,
  CreateEntityDto,
  either,
  EntityQuery,
  toEntityChange,
  toNewEntity,
  UpdateEntityDto,
} from './entity.dto';

@Controller('entities')
export class EntitiesController {
  constructor(private readonly services: Services) {}

  @Route('POST', '', 'Create an entity')
  async create(
    @Who() caller: Caller,
    @Body() body: CreateEntityDto,
  ): Promise<EntityView & { status: 'created' | 'skipped'; effectiveWorkspaceId: string }> {
    const { created, entity } = await this.services.perform(
      caller,
      createEntity,
      toNewEntity(body),
    );
    return {
      ...toEntityView(entity),
      status: created ? 'created' : 'skipped',
      effectiveWorkspaceId: entity.workspaceId,
    };
  }

  @Route('GET', '', 'List entities, newest first')
  async list(
    @Who() { workspaceId }: Caller,
    @Query() query: EntityQuery,
  ): Promise<Listing<'entities', EntityView>> {
    const found = await this.services.ask(listEntities, {
      workspaceId,
      profileSlug: either(query, 'profileSlug', 'type'),
      filter: query.filter,
      q: query.q,
      asOf: toInstant(query.asOf),
      ...query.page,
    });
    return listing('entities', { ...found, items: found.items.map(toEntityView) });
  }

  @Route('GET', ':id', 'Read an entity')
  async read(
    @Who() { workspaceId }: Caller,
    @Param('id') id: string,
    @Query() { asOf }: AsOfQuery,
  ): Promise<EntityView> {
    return toEntityView(
      await this.services.ask(findEntity, { workspaceId, id, asOf: toInstant(asOf) }),
    );
  }

  @Route('PATCH', ':id', 'Change an entity; its properties are merged')
  async update(
    @Who() caller: Caller,
    @Param('id') id: string,
    @Body() body: UpdateEntityDto,
  ): Promise<EntityView & { status: 'updated' }> {
    const entity = await this.services.perform(caller, updateEntity, toEntityChange(id, body));
    return { ...toEntityView(entity), status: 'updated' };
  }

  @Route('DELETE', ':id', 'Delete an entity, with its relations and roles')
  async delete(
    @Who() caller: Caller,
    @Param('id') id: string,
  ): Promise<{ id: string; status: 'deleted' }> {
    return { ...(await this.services.perform(caller, deleteEntity, { id })), status: 'deleted' };
  }

  @Route('GET', ':id/history', "List an entity's changes, newest first")
  async history(
    @Who() { workspaceId }: Caller,
    @Param('id') id: string,
    @Query() { page }: PageQuery,
  ): Promise<Listing<'history', EntityRevision>> {
    return listing(
      'history',
      await this.services.ask(listEntityHistory, { workspaceId, id, ...page }),
    );
  }
}
