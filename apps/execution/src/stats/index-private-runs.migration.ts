import type { MigrationInterface, QueryRunner } from 'typeorm';

export class IndexPrivateRuns1799000910000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE INDEX runs_private_by_time ON execution.runs (workspace_id, created_at)
        INCLUDE (private_to) WHERE private_to IS NOT NULL AND kind <> 'errand'
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP INDEX execution.runs_private_by_time');
  }
}
