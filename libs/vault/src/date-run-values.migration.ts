import type { MigrationInterface, QueryRunner } from 'typeorm';

export class DateRunValues1799001000100 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(
      'ALTER TABLE vault.run_values ADD kept_at timestamptz NOT NULL DEFAULT now()',
    );
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE vault.run_values DROP kept_at');
  }
}
