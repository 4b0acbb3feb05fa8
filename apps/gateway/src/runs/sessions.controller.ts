import { Body, Controller, Param, Query } from '@nestjs/common';
import { completeSession, listSessions, readSession, type Session } from '@playbus/contracts';
import { type Listing, listing } from '../edge/dto';
import { type Caller, Route, Who } from '../edge/route';
import { Services } from '../edge/services';
import { CompleteSessionDto, SessionQuery } from './run.dto';
import { seenBy } from './visibility';

@Controller('focus-sessions')
export class SessionsController {
  constructor(private readonly services: Services) {}

  @Route('GET', '', 'List playbook sessions, newest first')
  async list(
    @Who() caller: Caller,
    @Query() query: SessionQuery,
  ): Promise<Listing<'sessions', Session>> {
    const { playbookId, subjectEntityId, status, page } = query;
    const request = { ...seenBy(caller), playbookId, subjectEntityId, status, ...page };
    return listing('sessions', await this.services.ask(listSessions, request));
  }

  @Route('GET', ':id', 'Read a playbook session')
  read(@Who() caller: Caller, @Param('id') id: string): Promise<Session> {
    return this.services.ask(readSession, { ...seenBy(caller), id });
  }

  @Route('POST', ':id/complete', 'Close a session whose goal has been worked')
  complete(
    @Who() caller: Caller,
    @Param('id') id: string,
    @Body() { summary }: CompleteSessionDto,
  ): Promise<Session> {
    return this.services.perform(caller, completeSession, {
      id,
      summary,
      visibleTo: seenBy(caller).visibleTo,
    });
  }
}
