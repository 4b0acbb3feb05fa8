import type { Feature } from '@playbus/service';
import { CopilotModel } from './copilot-model';
import { CopilotController } from './copilot.controller';
import { Drafter } from './drafter';
import { WorkspaceFacts } from './workspace-facts';

export const copilot: Feature = {
  controllers: [CopilotController],
  providers: [CopilotModel, Drafter, WorkspaceFacts],
};
