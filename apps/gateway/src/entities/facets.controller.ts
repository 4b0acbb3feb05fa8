import { Body, Controller, Param, Query } from '@nestjs/common';
import {
  attachFacet,
  detachFacet,
  type Facet,
  type JsonObject,
  listFacets,
  notFound,
  updateFacet,
} from '@playbus/contracts';
import { type Listing, listing, ObjectField, TextField, toInstant } from '../edge/dto';
import { Refused } from '../edge/errors';
import { type Caller, Route, Who } from '../edge/route';
import { Services } from '../edge/services';
import { AsOfPageQuery, either, required, WriteDto } from './entity.dto';

class UpdateFacetDto extends WriteDto {
  @TextField({ optional: true })
  status?: string;

  @ObjectField({ optional: true })
  properties?: JsonObject;
}

class AttachFacetDto extends UpdateFacetDto {
  @TextField({ optional: true, description: 'The role. Required, unless `facetSlug` is given.' })
  profileSlug?: string;

  @TextField({ optional: true, description: 'Another name for `profileSlug`.' })
  facetSlug?: string;

  @TextField({ optional: true, description: 'The entity towards which the role is played.' })
  contextEntityId?: string;
}

@Controller()
export class FacetsController {
  constructor(private readonly services: Services) {}

  @Route('POST', 'entities/:id/facets', 'Give an entity a role, unless it has it')
  async attach(
    @Who() caller: Caller,
    @Param('id') entityId: string,
    @Body() body: AttachFacetDto,
  ): Promise<Facet & { created: boolean }> {
    const { status, properties, contextEntityId } = body;
    const slug = required('profileSlug', either(body, 'profileSlug', 'facetSlug'));
    const args = { entityId, slug, status, properties, contextEntityId };
    const { created, facet } = await this.services.perform(caller, attachFacet, args);
    return { ...facet, created };
  }

  @Route('GET', 'entities/:id/facets', "List an entity's roles, newest first")
  async list(
    @Who() { workspaceId }: Caller,
    @Param('id') entityId: string,
    @Query() { asOf, page }: AsOfPageQuery,
  ): Promise<Listing<'facets', Facet>> {
    const request = { workspaceId, entityId, asOf: toInstant(asOf), ...page };
    return listing('facets', await this.services.ask(listFacets, request));
  }

  @Route('PATCH', 'facets/:id', 'Change a role; its properties are merged')
  update(
    @Who() caller: Caller,
    @Param('id') facetId: string,
    @Body() { status, properties }: UpdateFacetDto,
  ): Promise<Facet> {
    return this.services.perform(caller, updateFacet, { facetId, status, properties });
  }

  @Route('DELETE', 'facets/:id', 'Take a role from its entity')
  async detach(
    @Who() caller: Caller,
    @Param('id') id: string,
  ): Promise<{ id: string; status: 'detached' }> {
    const { facetId } = await this.services.perform(caller, detachFacet, { facetId: id });
    if (facetId === null) throw new Refused(notFound('facet', id));
    return { id, status: 'detached' };
  }
}
