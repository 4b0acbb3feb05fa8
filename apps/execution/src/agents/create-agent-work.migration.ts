import type { MigrationInterface, QueryRunner } from 'typeorm';

export class CreateAgentWork1799000700000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE execution.agent_work (
        id uuid PRIMARY KEY,
        workspace_id uuid NOT NULL,
        run_id uuid NOT NULL,
        session_id uuid,
        step text NOT NULL,
        kind text NOT NULL,
        name text NOT NULL,
        user_id uuid,
        private_to uuid,
        terms text NOT NULL,
        taken_by text,
        lease_until timestamptz,
        progress text,
        created_at timestamptz NOT NULL
      );
      CREATE INDEX agent_work_by_time ON execution.agent_work (workspace_id, created_at, id);
      CREATE INDEX agent_work_by_run ON execution.agent_work (run_id);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE execution.agent_work');
  }
}
