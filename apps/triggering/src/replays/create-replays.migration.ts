import type { MigrationInterface, QueryRunner } from 'typeorm';

export class CreateReplays1799000000800 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE triggering.replays (
        id uuid PRIMARY KEY,
        workspace_id uuid NOT NULL,
        created_at timestamptz NOT NULL,
        due_at timestamptz,
        replay json NOT NULL
      );
      CREATE INDEX replays_by_time ON triggering.replays (workspace_id, created_at, id);
      CREATE INDEX replays_due ON triggering.replays (due_at) WHERE due_at IS NOT NULL;
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE triggering.replays');
  }
}
