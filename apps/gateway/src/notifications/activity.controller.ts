import { Controller, Query } from '@nestjs/common';
import { type Activity, DAY_MS, listActivity } from '@playbus/contracts';
import { type Listing, listing, PageQuery, TimeField, toInstant } from '../edge/dto';
import { type Caller, Route, Who } from '../edge/route';
import { Services } from '../edge/services';

const WEEK_MS = 7 * DAY_MS;

class FeedQuery extends PageQuery {
  @TimeField({ optional: true, description: 'Defaults to seven days ago.' })
  since?: string;
}

@Controller('activity')
export class ActivityController {
  constructor(private readonly services: Services) {}

  @Route(
    'GET',
    '',
    "List what happened lately, in words. Only an admin sees others' runs and sends",
  )
  async list(
    @Who() { workspaceId, role, actor }: Caller,
    @Query() query: FeedQuery,
  ): Promise<Listing<'activity', Activity>> {
    const since = toInstant(query.since) ?? new Date(Date.now() - WEEK_MS).toISOString();
    const userId = role === 'admin' ? undefined : actor.userId;
    const request = { workspaceId, since, userId, ...query.page };
    return listing('activity', await this.services.ask(listActivity, request));
  }
}
