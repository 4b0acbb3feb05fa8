import type { Feature } from '@playbus/service';
import { AgentsController } from './agents.controller';
import { CapabilityStateRow, projectStates } from './capability-state.table';
import { CapabilityStore } from './capability-store';
import { CreateCapabilityStates1799000070000 } from './create-capability-states.migration';
import { VerbsController } from './verbs.controller';

export const capabilities: Feature = {
  tables: [CapabilityStateRow],
  migrations: [CreateCapabilityStates1799000070000],
  projections: [projectStates],
  controllers: [AgentsController, VerbsController],
  providers: [CapabilityStore],
};
