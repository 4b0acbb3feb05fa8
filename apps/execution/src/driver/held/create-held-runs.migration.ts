import type { MigrationInterface, QueryRunner } from 'typeorm';

export class CreateHeldRuns1799001000100 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE execution.held_runs (
        id uuid PRIMARY KEY,
        workspace_id uuid NOT NULL,
        due_at timestamptz NOT NULL,
        calls integer NOT NULL,
        line text COLLATE "C" NOT NULL
      );
      CREATE INDEX held_runs_by_line ON execution.held_runs (line, due_at);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE execution.held_runs');
  }
}
