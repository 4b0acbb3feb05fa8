import type { MigrationInterface, QueryRunner } from 'typeorm';

export class CountOwedEvents1799001000110 implements MigrationInterface {
  // How many of an entry's events are each workspace's. Null where nobody has counted them.
  async up(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE log.outbox ADD COLUMN workspaces jsonb');
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE log.outbox DROP COLUMN workspaces');
  }
}
