import type { MigrationInterface, QueryRunner } from 'typeorm';

export class CreateFailingRuns1799001200000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE execution.failing_runs (
        id uuid PRIMARY KEY,
        workspace_id uuid NOT NULL,
        version integer NOT NULL,
        since timestamptz NOT NULL
      )
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE execution.failing_runs');
  }
}
