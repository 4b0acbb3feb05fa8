import type { MigrationInterface, QueryRunner } from 'typeorm';

export class DisableUsers1799002000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(
      'ALTER TABLE governance.users ADD COLUMN disabled boolean NOT NULL DEFAULT false',
    );
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE governance.users DROP COLUMN disabled');
  }
}
