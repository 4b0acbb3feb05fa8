import type { Feature } from '@playbus/service';
import { CreateSimulations1799000000810 } from './create-simulations.migration';
import { Planner } from './planner';
import { SimulationRunner } from './simulation-runner';
import { SimulationStore } from './simulation-store';
import { SimulationRow } from './simulation.table';
import { SimulationsController } from './simulations.controller';

export const simulations: Feature = {
  tables: [SimulationRow],
  migrations: [CreateSimulations1799000000810],
  controllers: [SimulationsController],
  providers: [Planner, SimulationRunner, SimulationStore],
};
