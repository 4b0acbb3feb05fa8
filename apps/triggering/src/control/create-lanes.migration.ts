import type { MigrationInterface, QueryRunner } from 'typeorm';

export class CreateLanes1798890000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE triggering.held_fires (
        run_id uuid PRIMARY KEY,
        lane uuid,
        place uuid,
        position bigint NOT NULL,
        at bigint NOT NULL,
        bytes integer NOT NULL,
        version integer NOT NULL,
        gate json
      );
      CREATE INDEX held_in_line ON triggering.held_fires (lane, position, at) WHERE lane IS NOT NULL;
      CREATE INDEX held_in_place ON triggering.held_fires (place) WHERE place IS NOT NULL;

      CREATE TABLE triggering.lane_checks (
        id uuid PRIMARY KEY,
        workspace_id uuid NOT NULL,
        lane uuid NOT NULL,
        position bigint NOT NULL,
        due_at timestamptz NOT NULL
      );
      CREATE INDEX lane_checks_due ON triggering.lane_checks (due_at);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE triggering.held_fires, triggering.lane_checks');
  }
}
