import type { MigrationInterface, QueryRunner } from 'typeorm';

export class CreateSchedules1798890000001 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE triggering.schedules (
        trigger_id uuid PRIMARY KEY,
        workspace_id uuid NOT NULL,
        target_id uuid NOT NULL,
        user_id uuid,
        user_zone text,
        handled_until timestamptz,
        due_at timestamptz,
        changes integer NOT NULL DEFAULT 0
      );
      CREATE INDEX schedules_due ON triggering.schedules (due_at) WHERE due_at IS NOT NULL;
      CREATE INDEX schedules_by_user ON triggering.schedules (user_id) WHERE user_id IS NOT NULL;
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE triggering.schedules');
  }
}
