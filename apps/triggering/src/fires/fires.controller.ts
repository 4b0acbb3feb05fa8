import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import { admitChildRun, type InWorkspace, Refusal } from '@playbus/contracts';
import { EventLog } from '@playbus/event-store';
import { fireStream } from '@playbus/firing';
import { type Applicant, Chains } from './chains';

@Controller()
export class FiresController {
  constructor(
    private readonly chains: Chains,
    private readonly log: EventLog,
  ) {}

  @Answers(admitChildRun)
  async admitChild({
    workspaceId,
    runId,
    rootId,
  }: InWorkspace & { runId: string; rootId: string }): Promise<null | Refusal> {
    const stream = fireStream(runId);
    const record: Applicant['record'] = (stoppedBy) => ({
      stream,
      version: 1,
      type: 'playbus.child.counted',
      detail: { stoppedBy },
    });
    await this.chains.admit({ workspaceId, actor: { kind: 'system' } }, rootId, [
      { runId, record },
    ]);
    const stoppedBy = (await this.log.last<{ stoppedBy?: string }>(workspaceId, stream))?.detail
      .stoppedBy;
    return stoppedBy ? new Refusal('forbidden', 'chain_too_large', stoppedBy) : null;
  }
}
