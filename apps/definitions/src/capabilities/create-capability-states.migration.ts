import type { MigrationInterface, QueryRunner } from 'typeorm';

export class CreateCapabilityStates1799000070000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE definitions.capability_states (
        id uuid PRIMARY KEY,
        workspace_id uuid NOT NULL,
        revision integer NOT NULL,
        tools json NOT NULL,
        enabled json NOT NULL
      );
      CREATE INDEX ON definitions.capability_states (workspace_id);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE definitions.capability_states');
  }
}
