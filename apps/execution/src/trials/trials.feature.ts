import type { Feature } from '@playbus/service';
import { CreateTestRuns1799000800000 } from './create-test-runs.migration';
import { DropTestRuns1799001100810 } from './drop-test-runs.migration';
import { MarkTestRuns1799001100800 } from './mark-test-runs.migration';
import { TrialsController } from './trials.controller';

export const trials: Feature = {
  controllers: [TrialsController],
  migrations: [CreateTestRuns1799000800000, MarkTestRuns1799001100800, DropTestRuns1799001100810],
};
