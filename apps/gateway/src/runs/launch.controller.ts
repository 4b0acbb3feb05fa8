import { Body, Controller, Param } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { type LaunchAnswer, triggerAutomation } from '@playbus/contracts';
import { type Caller, Route, Who } from '../edge/route';
import { Services } from '../edge/services';
import { launchPlaybook } from './launch-playbook';
import { ParamSealer } from './param-sealer';
import { RunPlaybookDto, StartSessionDto, TriggerDto } from './run.dto';

@Controller()
@ApiTags('Runs')
export class LaunchController {
  constructor(
    private readonly services: Services,
    private readonly sealer: ParamSealer,
  ) {}

  @Route('POST', 'automations/:id/trigger', 'Start an automation now')
  async trigger(
    @Who() caller: Caller,
    @Param('id') automation: string,
    @Body() { payload, reasoning, test }: TriggerDto,
  ): Promise<{ status: 'triggered'; runId: string }> {
    const launch = { automation, payload, reasoning, test };
    const { runId } = await this.services.perform(caller, triggerAutomation, launch);
    return { status: 'triggered', runId };
  }

  @Route('POST', 'playbooks/:id/run', 'Start a playbook now')
  async run(
    @Who() asker: Caller,
    @Param('id') playbook: string,
    @Body() { params: given, subjectId, selectedIds, force, reasoning, test }: RunPlaybookDto,
  ): Promise<LaunchAnswer> {
    const { caller, params } = await this.sealer.seal(asker, playbook, given);
    const launch = { playbook, params, subjectId, selectedIds, force, reasoning, test };
    return launchPlaybook(this.services, caller, launch);
  }

  @Route('POST', 'focus-sessions', 'Open a session, by launching its playbook')
  async startSession(
    @Who() caller: Caller,
    @Body() { playbookId, subjectEntityId: subjectId, ...launch }: StartSessionDto,
  ): Promise<LaunchAnswer & LaunchAnswer['session']> {
    const answer = await this.run(caller, playbookId, { ...launch, subjectId });
    return { ...answer.session, ...answer };
  }
}
