import type { MigrationInterface, QueryRunner } from 'typeorm';

export class CreateTestRuns1799000800000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(
      'CREATE TABLE execution.test_runs (id uuid PRIMARY KEY, workspace_id uuid NOT NULL)',
    );
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE execution.test_runs');
  }
}
