import { Body, Controller, Param } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { type LaunchAnswer, triggerAutomation } from '@playbus/contracts';
import { type Caller, Route, Who } from '../edge/route';
import { Services } from '../edge/services';
import { asTest } from '../trials/as-test';
import { launchPlaybook } from './launch-playbook';
import { ParamSealer } from './param-sealer';
import { RunPlaybookDto, TriggerDto } from './run.dto';

@Controller()
@ApiTags('Runs')
export class LaunchController {
  constructor(
    private readonly services: Services,
    private readonly sealer: ParamSealer,
  ) {}

  @Route('POST', 'automations/:id/trigger', 'Start an automation now')
  async trigger(
    @Who() asker: Caller,
    @Param('id') automation: string,
    @Body() { payload, reasoning, test }: TriggerDto,
  ): Promise<{ status: 'triggered'; runId: string }> {
    const caller = test ? await asTest(this.services, asker) : asker;
    const launch = { automation, payload, reasoning };
    const { runId } = await this.services.perform(caller, triggerAutomation, launch);
    return { status: 'triggered', runId };
  }

  @Route('POST', 'playbooks/:id/run', 'Start a playbook now')
  async run(
    @Who() asker: Caller,
    @Param('id') playbook: string,
    @Body() { params: given, subjectId, selectedIds, force, reasoning, test }: RunPlaybookDto,
  ): Promise<LaunchAnswer> {
    const marked = test ? await asTest(this.services, asker) : asker;
    const { caller, params } = await this.sealer.seal(marked, playbook, given);
    const launch = { playbook, params, subjectId, selectedIds, force, reasoning };
    return launchPlaybook(this.services, caller, launch);
  }
}
