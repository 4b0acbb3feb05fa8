import type { MigrationInterface, QueryRunner } from 'typeorm';
import { CreateTestRuns1799000800000 } from './create-test-runs.migration';

export class DropTestRuns1799001100810 implements MigrationInterface {
  up(runner: QueryRunner): Promise<void> {
    return new CreateTestRuns1799000800000().down(runner);
  }

  down(runner: QueryRunner): Promise<void> {
    return new CreateTestRuns1799000800000().up(runner);
  }
}
