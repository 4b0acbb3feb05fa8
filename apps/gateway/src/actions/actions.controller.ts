import { Controller, Query } from '@nestjs/common';
import {
  ACTION_OUTCOMES,
  type ActionOutcome,
  listActions,
  type LoggedAction,
} from '@playbus/contracts';
import { hasRole } from '@playbus/policy';
import { ChoiceField, type Listing, listing, PageQuery, UuidField } from '../edge/dto';
import { type Caller, Route, Who } from '../edge/route';
import { Services } from '../edge/services';

class ActionQuery extends PageQuery {
  @UuidField({ optional: true })
  runId?: string;

  @ChoiceField(ACTION_OUTCOMES, { optional: true })
  outcome?: ActionOutcome;
}

@Controller('actions')
export class ActionsController {
  constructor(private readonly services: Services) {}

  @Route('GET', '', 'List the action log, newest first. A member sees only their own actions')
  async list(
    @Who() { workspaceId, role, actor }: Caller,
    @Query() { runId, outcome, page }: ActionQuery,
  ): Promise<Listing<'actions', LoggedAction>> {
    const userId = hasRole(role, 'developer') ? undefined : actor.userId;
    const request = { workspaceId, runId, outcome, userId, ...page };
    return listing('actions', await this.services.ask(listActions, request));
  }
}
