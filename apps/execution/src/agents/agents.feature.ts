import type { Feature } from '@playbus/service';
import { AgentWorkController } from './agent-work.controller';
import { Briefings } from './briefings';
import { CreateAgentWork1799000700000 } from './create-agent-work.migration';
import { EarlierGoals } from './earlier-goals';
import { Goals } from './goals';
import { ModelTurns } from './model-turns';
import { projectWork } from './offers';
import { WorkRow } from './work.table';

export const agents: Feature = {
  tables: [WorkRow],
  migrations: [CreateAgentWork1799000700000],
  projections: [projectWork],
  controllers: [AgentWorkController],
  providers: [Briefings, EarlierGoals, Goals, ModelTurns],
};
