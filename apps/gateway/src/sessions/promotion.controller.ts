import { Body, Controller } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { type Definition, readRun, readSession, readVersions, Refusal } from '@playbus/contracts';
import { promote } from '@playbus/flow';
import { save } from '../definitions/save';
import { Refused } from '../edge/errors';
import { type Caller, Route, Who } from '../edge/route';
import { Services } from '../edge/services';
import { seenBy } from '../runs/visibility';
import { PromoteDto } from './session.dto';

@Controller('playbooks')
@ApiTags('Playbooks')
export class PromotionController {
  constructor(private readonly services: Services) {}

  /** An ordinary save, so that it is checked, and an agent's is a proposal. */
  @Route('POST', 'promote-from-session', 'Make a playbook of a closed session', {
    role: 'developer',
  })
  async promote(
    @Who() caller: Caller,
    @Body() { sessionId, name, description, reasoning }: PromoteDto,
  ): Promise<Definition> {
    const session = await this.services.ask(readSession, { ...seenBy(caller), id: sessionId });
    const { workspaceId, status, playbookId, runId, title } = session;
    if (status !== 'closed') {
      const message = `Only a closed session can be promoted, and this one is ${status}.`;
      throw new Refused(new Refusal('conflict', 'session_not_closed', message));
    }
    const run = await this.services.ask(readRun, { workspaceId, id: runId });
    const versions = [{ workspaceId, id: playbookId, version: run.version }];
    const [source] = await this.services.ask(readVersions, { versions });
    const fields = promote(source ?? {}, session, run);
    fields.name = name ?? `${title.slice(0, 450)} (from session ${session.id.slice(0, 8)})`;
    if (description) fields.description = description;
    return save(this.services, caller, 'playbook', { fields, reasoning });
  }
}
