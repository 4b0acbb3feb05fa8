import type { MigrationInterface, QueryRunner } from 'typeorm';

export class MarkTestRuns1799001100800 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE execution.runs ADD COLUMN test boolean NOT NULL DEFAULT false;
      UPDATE execution.runs SET test = true WHERE id IN (SELECT id FROM execution.test_runs)`);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE execution.runs DROP COLUMN test');
  }
}
