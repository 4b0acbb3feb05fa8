import type { Feature } from '@playbus/service';
import { CreateTestRuns1799000800000 } from './create-test-runs.migration';
import { projectTestRun, TestRunRow } from './test-runs';
import { TrialsController } from './trials.controller';

export const trials: Feature = {
  controllers: [TrialsController],
  tables: [TestRunRow],
  migrations: [CreateTestRuns1799000800000],
  projections: [projectTestRun],
};
