import type { MigrationInterface, QueryRunner } from 'typeorm';

export class KeepPayloadsPlain1799002000050 implements MigrationInterface {
  // A payload is read once, moments later, so compressing it is time lost.
  async up(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE log.payloads ALTER COLUMN body SET STORAGE EXTERNAL');
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE log.payloads ALTER COLUMN body SET STORAGE EXTENDED');
  }
}
