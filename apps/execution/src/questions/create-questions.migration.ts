import type { MigrationInterface, QueryRunner } from 'typeorm';

export class CreateQuestions1798891000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE execution.questions (
        id uuid PRIMARY KEY,
        workspace_id uuid NOT NULL,
        run_id uuid NOT NULL,
        user_id uuid NOT NULL,
        created_at timestamptz NOT NULL,
        root_id text NOT NULL,
        question text NOT NULL,
        problem text
      );
      CREATE INDEX questions_by_time ON execution.questions (workspace_id, created_at, id);
      CREATE INDEX questions_by_user ON execution.questions (user_id, created_at, id);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE execution.questions');
  }
}
