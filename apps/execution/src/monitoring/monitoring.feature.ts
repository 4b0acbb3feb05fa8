import type { Feature } from '@playbus/service';
import { CreateFailingRuns1799001200000 } from './create-failing-runs.migration';
import { FailingRuns } from './failing-runs';
import { RunEnds } from './run-ends';
import { RunGaugesController } from './run-gauges.controller';

export const monitoring: Feature = {
  migrations: [CreateFailingRuns1799001200000],
  controllers: [RunGaugesController],
  providers: [FailingRuns, RunEnds],
};
