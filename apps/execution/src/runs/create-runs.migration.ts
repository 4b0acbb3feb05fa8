import type { MigrationInterface, QueryRunner } from 'typeorm';

export class CreateRuns1798880000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE execution.runs (
        id uuid PRIMARY KEY,
        workspace_id uuid NOT NULL,
        definition_id uuid NOT NULL,
        created_at timestamptz NOT NULL,
        version integer NOT NULL,
        steps_completed integer NOT NULL,
        steps_failed integer NOT NULL,
        kind text NOT NULL,
        name text NOT NULL,
        status text COLLATE "C" NOT NULL,
        event_id text,
        subject_id text COLLATE "C",
        parent_id uuid,
        session_id uuid,
        private_to uuid,
        message text,
        error text,
        completed_at timestamptz,
        lease_until timestamptz,
        wake_at timestamptz
      );
      CREATE INDEX runs_by_time ON execution.runs (workspace_id, created_at, id)
        WHERE kind <> 'errand';
      CREATE INDEX runs_by_definition ON execution.runs (definition_id, created_at, id);
      CREATE INDEX runs_by_status ON execution.runs (workspace_id, status, created_at, id)
        WHERE status <> 'completed';
      CREATE INDEX runs_by_subject ON execution.runs (subject_id) WHERE subject_id IS NOT NULL;
      CREATE INDEX runs_by_parent ON execution.runs (parent_id) WHERE parent_id IS NOT NULL;
      CREATE INDEX runs_leased ON execution.runs (lease_until) WHERE lease_until IS NOT NULL;
      CREATE INDEX runs_sleeping ON execution.runs (wake_at) WHERE wake_at IS NOT NULL;

      CREATE TABLE execution.sessions (
        id uuid PRIMARY KEY,
        workspace_id uuid NOT NULL,
        playbook_id uuid NOT NULL,
        run_id uuid NOT NULL,
        user_id uuid NOT NULL,
        created_at timestamptz NOT NULL,
        shared boolean NOT NULL,
        personal boolean NOT NULL,
        title text NOT NULL,
        status text NOT NULL,
        goal text,
        subject_entity_id text COLLATE "C",
        current_stage text,
        summary text,
        closed_at timestamptz
      );
      CREATE INDEX sessions_by_time ON execution.sessions (workspace_id, created_at, id);
      CREATE INDEX sessions_by_playbook ON execution.sessions (playbook_id, created_at, id);
      CREATE INDEX sessions_by_subject ON execution.sessions (subject_entity_id);
      CREATE UNIQUE INDEX sessions_shared ON execution.sessions (playbook_id, subject_entity_id)
        WHERE shared AND status = 'active';
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE execution.runs, execution.sessions');
  }
}
