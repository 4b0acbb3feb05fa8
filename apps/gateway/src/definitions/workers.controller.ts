import { Body, Controller, Param } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import {
  type Definition,
  getDefinition,
  type JsonObject,
  type Worker,
  WORKER_MODES,
} from '@playbus/contracts';
import { switchWorker } from '@playbus/flow';
import { ChoiceField, TextField } from '../edge/dto';
import { unlessRefused } from '../edge/errors';
import { type Caller, Route, Who } from '../edge/route';
import { Services } from '../edge/services';
import { ChangeDto, toVersion } from './definition.dto';
import { save } from './save';

class WorkerDto extends ChangeDto {
  @TextField({
    max: 250,
    description: 'created, enters_status:<status>, count:<status> or schedule:<cron>.',
  })
  key!: string;

  @ChoiceField(WORKER_MODES, { optional: true, description: 'By default it keeps its mode.' })
  mode?: Worker['mode'];
}

@Controller('playbooks/:id/workers')
@ApiTags('Playbooks')
export class WorkersController {
  constructor(private readonly services: Services) {}

  @Route('POST', 'enable', 'Turn a worker on, and add it if it is new', { role: 'developer' })
  enable(
    @Who() caller: Caller,
    @Param('id') id: string,
    @Body() body: WorkerDto,
  ): Promise<Definition> {
    return this.set(caller, id, body, true);
  }

  @Route('POST', 'disable', 'Turn a worker off', { role: 'developer' })
  disable(
    @Who() caller: Caller,
    @Param('id') id: string,
    @Body() body: WorkerDto,
  ): Promise<Definition> {
    return this.set(caller, id, body, false);
  }

  /** An ordinary save, so that it has a version, and an agent's is a proposal. */
  private async set(
    caller: Caller,
    reference: string,
    { key, mode, version, reasoning }: WorkerDto,
    enabled: boolean,
  ): Promise<Definition> {
    const { workspaceId } = caller;
    const playbook = await this.services.ask(getDefinition, {
      workspaceId,
      kind: 'playbook',
      reference,
    });
    const fields = unlessRefused(switchWorker(playbook as JsonObject, key, { enabled, mode }));
    const expectedVersion = toVersion(version) ?? playbook.version;
    const args = { reference: playbook.id, fields, expectedVersion, reasoning };
    return save(this.services, caller, 'playbook', args);
  }
}
