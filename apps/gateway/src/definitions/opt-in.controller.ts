import { Body, Controller, Inject, Param, Query, type Type } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { type OptIns, readOptIns, Refusal, type RunnableKind, setOptIn } from '@playbus/contracts';
import { WorkspaceDto } from '../edge/dto';
import { Refused } from '../edge/errors';
import { type Caller, Route, Who } from '../edge/route';
import { Services } from '../edge/services';

export function optInController(kind: RunnableKind, plural: string): Type {
  @Controller(`${plural}/:id/opt-in`)
  @ApiTags(plural.replace(/^./, (initial) => initial.toUpperCase()))
  class OptInController {
    constructor(@Inject(Services) private readonly services: Services) {}

    @Route('GET', '', 'Whether you have opted in; an admin also sees who has')
    readOptIn(
      @Who() { workspaceId, actor: { userId }, role }: Caller,
      @Param('id') reference: string,
      @Query() _query: WorkspaceDto,
    ): Promise<OptIns> {
      const all = role === 'admin';
      return this.services.ask(readOptIns, { workspaceId, kind, reference, userId, all });
    }

    @Route('POST', '', 'Let the triggers of a personal one run it as you')
    optIn(
      @Who() caller: Caller,
      @Param('id') reference: string,
      @Body() _body: WorkspaceDto,
    ): Promise<OptIns> {
      return this.set(caller, reference, true);
    }

    @Route('DELETE', '', 'Stop its triggers running it as you')
    optOut(
      @Who() caller: Caller,
      @Param('id') reference: string,
      @Query() _query: WorkspaceDto,
    ): Promise<OptIns> {
      return this.set(caller, reference, false);
    }

    private set(caller: Caller, reference: string, optedIn: boolean): Promise<OptIns> {
      if (caller.actor.kind !== 'person') {
        const message = "Only a person opts in or out, with a person's key.";
        throw new Refused(new Refusal('forbidden', 'person_only', message));
      }
      return this.services.perform(caller, setOptIn, { kind, reference, optedIn });
    }
  }
  return OptInController;
}
