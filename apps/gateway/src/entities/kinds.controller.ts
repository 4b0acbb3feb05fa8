import { Controller, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { countKinds, type KindCount } from '@playbus/contracts';
import { type Listing, listing, PageQuery } from '../edge/dto';
import { type Caller, Route, Who } from '../edge/route';
import { Services } from '../edge/services';

@Controller('kinds')
@ApiTags('Entities')
export class KindsController {
  constructor(private readonly services: Services) {}

  @Route('GET', '', 'List the kinds of entity by name, each with its count')
  async list(
    @Who() { workspaceId }: Caller,
    @Query() { page }: PageQuery,
  ): Promise<Listing<'kinds', KindCount>> {
    return listing('kinds', await this.services.ask(countKinds, { workspaceId, ...page }));
  }
}
