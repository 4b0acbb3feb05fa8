import type { Feature } from '@playbus/service';
import { Places } from '../places';
import { CreateHeldRuns1799001000100 } from './create-held-runs.migration';
import { HeldRunRow, projectHeldRun } from './held-run.table';
import { HeldRunsController } from './held-runs.controller';

export const heldRuns: Feature = {
  tables: [HeldRunRow],
  migrations: [CreateHeldRuns1799001000100],
  projections: [projectHeldRun],
  controllers: [HeldRunsController],
  providers: [Places],
};
