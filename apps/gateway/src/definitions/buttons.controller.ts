import { Controller, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { type Button, listButtons } from '@playbus/contracts';
import { type Listing, listing, PageQuery, TextField } from '../edge/dto';
import { type Caller, Route, Who } from '../edge/route';
import { Services } from '../edge/services';

class ButtonQuery extends PageQuery {
  @TextField({ optional: true, description: 'A kind of entity, singular or plural.' })
  profileSlug?: string;

  @TextField({ optional: true, description: 'A place, such as dashboard.' })
  surface?: string;
}

@Controller('buttons')
@ApiTags('Playbooks')
export class ButtonsController {
  constructor(private readonly services: Services) {}

  @Route('GET', '', 'List the buttons that apply to a kind of entity, or a surface')
  async list(
    @Who() { workspaceId }: Caller,
    @Query() { profileSlug, surface, page }: ButtonQuery,
  ): Promise<Listing<'buttons', Button>> {
    const request = { workspaceId, profileSlug, surface, ...page };
    return listing('buttons', await this.services.ask(listButtons, request));
  }
}
