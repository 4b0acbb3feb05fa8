import type { MigrationInterface, QueryRunner } from 'typeorm';

const SESSION_FILTERS = 'status, personal, user_id';

export class IndexLists1799002000100 implements MigrationInterface {
  // The included columns let a total be counted from an index alone. A run is written at its start
  // and at its end, and is in `runs_by_status` or in `runs_by_name`, never in both.
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP INDEX execution.runs_by_time, execution.runs_by_definition, execution.runs_private_by_time;
      CREATE INDEX runs_by_time ON execution.runs (workspace_id, created_at, id)
        INCLUDE (status, private_to) WHERE kind <> 'errand';
      CREATE INDEX runs_by_definition ON execution.runs (definition_id, created_at, id)
        INCLUDE (workspace_id, kind, status, private_to);
      CREATE INDEX runs_by_name ON execution.runs (workspace_id, name, hashtext(event_id), private_to)
        WHERE status = 'completed' AND kind <> 'errand';
      CREATE INDEX runs_with_words ON execution.runs (workspace_id)
        WHERE status = 'completed' AND (message IS NOT NULL OR error IS NOT NULL);

      DROP INDEX execution.sessions_by_time, execution.sessions_by_playbook, execution.sessions_by_subject;
      CREATE INDEX sessions_by_time ON execution.sessions (workspace_id, created_at, id)
        INCLUDE (${SESSION_FILTERS});
      CREATE INDEX sessions_by_playbook ON execution.sessions (playbook_id, created_at, id)
        INCLUDE (workspace_id, ${SESSION_FILTERS});
      CREATE INDEX sessions_by_status ON execution.sessions (workspace_id, status, created_at, id)
        WHERE status <> 'closed';
      CREATE INDEX sessions_by_subject ON execution.sessions (subject_entity_id)
        WHERE subject_entity_id IS NOT NULL;
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP INDEX execution.runs_by_name, execution.runs_with_words, execution.sessions_by_status;
      CREATE INDEX runs_private_by_time ON execution.runs (workspace_id, created_at)
        INCLUDE (private_to) WHERE private_to IS NOT NULL AND kind <> 'errand';
    `);
  }
}
