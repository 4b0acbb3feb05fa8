import type { MigrationInterface, QueryRunner } from 'typeorm';

export class CreateWaits1798880000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE triggering.wait_shapes (
        workspace_id uuid NOT NULL,
        id uuid NOT NULL,
        pattern text NOT NULL,
        field json,
        PRIMARY KEY (workspace_id, id)
      );
      CREATE TABLE triggering.waits (
        id uuid PRIMARY KEY,
        route uuid NOT NULL,
        run_id uuid NOT NULL,
        wait json NOT NULL
      );
      CREATE INDEX waits_by_route ON triggering.waits (route);
      CREATE INDEX waits_by_run ON triggering.waits (run_id);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE triggering.wait_shapes, triggering.waits');
  }
}
