import { Body, Controller, Param } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { runPlaybook, triggerAutomation } from '@playbus/contracts';
import { type Caller, Route, Who } from '../edge/route';
import { Services } from '../edge/services';
import { RunPlaybookDto, TriggerDto } from './run.dto';

interface LaunchAnswer {
  status: 'running' | 'skipped';
  run: { id: string };
  session: { id: string };
  message?: string;
}

@Controller()
@ApiTags('Runs')
export class LaunchController {
  constructor(private readonly services: Services) {}

  @Route('POST', 'automations/:id/trigger', 'Start an automation now')
  async trigger(
    @Who() caller: Caller,
    @Param('id') automation: string,
    @Body() { payload, reasoning }: TriggerDto,
  ): Promise<{ status: 'triggered'; runId: string }> {
    const launch = { automation, payload, reasoning };
    const { runId } = await this.services.perform(caller, triggerAutomation, launch);
    return { status: 'triggered', runId };
  }

  @Route('POST', 'playbooks/:id/run', 'Start a playbook now')
  async run(
    @Who() caller: Caller,
    @Param('id') playbook: string,
    @Body() { params, subjectId, selectedIds, reasoning }: RunPlaybookDto,
  ): Promise<LaunchAnswer> {
    const launch = { playbook, params, subjectId, selectedIds, reasoning };
    const { status, runId, sessionId, message } = await this.services.perform(
      caller,
      runPlaybook,
      launch,
    );
    return {
      status: status === 'running' ? status : 'skipped',
      run: { id: runId },
      session: { id: sessionId },
      message,
    };
  }
}
